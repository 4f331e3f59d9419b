import { inspect } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { Countersign, denialNotice, RunHalted } from "../../src/client/index.ts";
import { facts, LARGE, SMALL, useShop } from "./shop.ts";

const shop = useShop();

function refundTool(run, options = {}) {
  const execute = vi.fn((args) => `paid ${args.amount_inr}`);
  return { execute, refund: run.tool("refund_order", execute, { facts, ...options }) };
}

test("an allowed call runs once and reports its result", async () => {
  const { refund, execute } = refundTool(shop.run(), { summary: (result) => result });
  const outcome = await refund(SMALL);
  expect(outcome).toMatchObject({ status: "ran", result: "paid 300", edited: false, reported: true });
  expect(execute).toHaveBeenCalledExactlyOnceWith(SMALL, expect.objectContaining({ id: outcome.id }));
  expect((await shop.record(outcome.id)).result).toEqual({ outcome: "succeeded", summary: "paid 300" });
});

test("a denial is a result that names its cause", async () => {
  const { refund, execute } = refundTool(shop.run({ user: "ravi" }));
  expect(await refund(SMALL)).toMatchObject({
    status: "denied",
    code: "rule",
    reason: "ravi does not own A100",
    halted: false,
  });
  expect(execute).not.toHaveBeenCalled();
});

test("a reviewer's edit is what runs, whatever the caller does to its object meanwhile", async () => {
  const run = shop.run();
  const args = { ...LARGE };
  const waiting = refundTool(run).refund(args);
  const [card] = await shop.cards(run.id);
  args.order_id = "B200";
  await shop.approve(card, { amount_inr: 1000 });
  expect(await waiting).toMatchObject({
    result: "paid 1000",
    edited: true,
    args: { order_id: "A100", amount_inr: 1000 },
  });
});

test("a rejection's reason comes back", async () => {
  const run = shop.run();
  const waiting = refundTool(run).refund(LARGE);
  await shop.reject((await shop.cards(run.id))[0], "Ask for a photo first");
  expect(await waiting).toMatchObject({
    code: "rejected",
    reason: expect.stringContaining("Ask for a photo first"),
  });
});

test("the claim is judged on fresh facts", async () => {
  const run = shop.run();
  const order = { owner: "asha", amount_inr: 1200 };
  const { refund, execute } = refundTool(run, { facts: () => ({ order }) });
  const waiting = refund(LARGE);
  const [card] = await shop.cards(run.id);
  order.owner = "ravi";
  await shop.approve(card);
  expect(await waiting).toMatchObject({ status: "denied", code: "rule" });
  expect(execute).not.toHaveBeenCalled();
});

test("a paused call that many processes resume at once runs once", async () => {
  const run = shop.run();
  const paused = await refundTool(run).refund.try(LARGE, { callId: "c1" });
  expect(paused).toMatchObject({ status: "pending", callId: "c1" });
  await shop.approve(paused);
  const resumers = Array.from({ length: 10 }, () => refundTool(shop.run({ id: run.id })));
  const outcomes = await Promise.all(resumers.map(({ refund }) => refund.try(LARGE, { callId: "c1" })));
  expect(resumers.flatMap(({ execute }) => execute.mock.calls)).toHaveLength(1);
  expect(outcomes.filter(({ code }) => code === "already_claimed")).toHaveLength(9);
  const late = await resumers[0].refund.try(LARGE, { callId: "c1" });
  expect(denialNotice(late)).toContain("already run once, and it succeeded");
});

test("check looks ahead without claiming, and cancel withdraws", async () => {
  const run = shop.run();
  const ready = await run.check({ tool: "refund_order", args: SMALL, callId: "c1", facts });
  expect(ready.status).toBe("ready");
  expect((await shop.record(ready.id)).status).toBe("approved");
  const pending = await run.check({ tool: "refund_order", args: LARGE, callId: "c2", facts });
  expect(await run.cancel(pending.id)).toMatchObject({ status: "cancelled" });
});

test("a tool's error is rethrown and recorded, whatever text it holds", async () => {
  const failure = new Error(`bank said \0no \ud800${"!".repeat(100_000)}`);
  let id: string;
  const refund = shop.run().tool("refund_order", (_args, execution) => {
    id = execution.id;
    throw failure;
  });
  await expect(refund(SMALL, { facts })).rejects.toBe(failure);
  expect((await shop.record(id)).result).toEqual({
    outcome: "failed",
    summary: expect.stringContaining("bank said no"),
  });
});

test("aborting a wait closes the card", async () => {
  const run = shop.run();
  const caller = new AbortController();
  const waiting = refundTool(run).refund(LARGE, { signal: caller.signal });
  const [card] = await shop.cards(run.id);
  caller.abort(new Error("The user left"));
  await expect(waiting).rejects.toThrow("The user left");
  expect((await shop.record(card.id)).status).toBe("cancelled");
});

test("a kill ends a wait and halts the run", async () => {
  const run = shop.run();
  const waiting = refundTool(run).refund(LARGE);
  await shop.cards(run.id);
  await shop.kill("run", run.id);
  expect(await waiting).toMatchObject({ status: "denied", code: "killed", halted: true });
  expect(run.signal.reason).toBeInstanceOf(RunHalted);
});

test("steps pass until the budget is spent, and then halt the run", async () => {
  const run = shop.run({ id: `a/b ü?#${crypto.randomUUID()}` });
  const step = (n) => run.step({ model: "small", inputTokens: 2000 + 1500 * n, outputTokens: 200 });
  const totals = [];
  for (const n of [1, 2, 3, 4, 5]) totals.push((await step(n)).spent_usd);
  expect(totals).toEqual([0.00215, 0.00505, 0.0087, 0.0131, 0.01825]);
  await expect(step(6)).rejects.toMatchObject({
    name: "RunHalted",
    code: "budget",
    userMessage: expect.stringContaining("follow up"),
  });
  expect(run.signal.aborted).toBe(true);
  expect(await refundTool(run).refund(SMALL)).toMatchObject({ status: "denied", code: "budget" });
});

test("errors have the service's kinds", async () => {
  await expect(shop.client({ key: "wrong" }).agent()).rejects.toMatchObject({
    kind: "unauthenticated",
    status: 401,
  });
  await expect(shop.run().step({ model: "unpriced", inputTokens: 1, outputTokens: 1 })).rejects.toMatchObject(
    { kind: "invalid" },
  );
  const { refund } = refundTool(shop.run());
  await refund(SMALL, { callId: "c1" });
  await expect(refund(LARGE, { callId: "c1" })).rejects.toMatchObject({
    name: "CountersignError",
    kind: "conflict",
  });
});

test("settings are tidied or refused with their cause, and the key is never printed", async () => {
  const client = new Countersign({ url: ` ${shop.url}/ `, key: `${shop.key}\n` });
  expect((await client.agent()).tools).toContain("refund_order");
  expect(inspect([client, client.run()], { depth: 9, showHidden: true })).not.toContain(shop.key);
  expect(() => shop.client({ url: "localhost:7878" })).toThrow("must look like http://");
  expect(() => shop.client({ key: "" })).toThrow("COUNTERSIGN_KEY");
  expect(() => shop.run({ user: "" })).toThrow("user must be");
});

describe("facts after an edit", () => {
  // The order is smaller for the edited amount, as if the edit had chosen another order.
  const factsOf = ({ amount_inr }) => ({
    order: { owner: "asha", amount_inr: amount_inr === 900 ? 100 : 1200 },
  });

  test.each([
    [900, { status: "denied", reason: "refund larger than the order" }],
    [1000, { status: "ran", result: "paid 1000" }],
  ])(
    "are those of the edited amount, %i, for a caller that waits or resumes",
    async (amount_inr, outcome) => {
      const run = shop.run();
      const { refund } = refundTool(run, { facts: factsOf });
      const waiting = refund(LARGE);
      await refund.try(LARGE, { callId: "saved" });
      for (const card of await shop.cards(run.id, 2)) await shop.approve(card, { amount_inr });
      expect(await waiting).toMatchObject(outcome);
      expect(await refund.try(LARGE, { callId: "saved" })).toMatchObject(outcome);
    },
  );

  test("stop a call that was claimed before the edit was known", async () => {
    const { refund, execute } = refundTool(shop.run(), { facts: factsOf });
    const paused = await refund.try(LARGE, { callId: "saved" });
    await shop.approve(paused, { amount_inr: 900 });
    expect(await refund(LARGE, { callId: "saved" })).toMatchObject({ status: "denied" });
    expect(execute).not.toHaveBeenCalled();
    expect((await shop.record(paused.id)).status).toBe("not_run");
  });
});
