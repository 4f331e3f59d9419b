import { describe, expect, test } from "vitest";
import { hasPostgres, note, refund, setUp } from "../support/service.ts";

const MINUTE = 60_000;
const types = (entries) => entries.map(({ type }) => type);

test("an edited call runs once, with the edit, and the log says who allowed it", async () => {
  const world = await setUp();
  const request = refund(1200);
  const asked = await world.decide(request);
  expect(asked).toMatchObject({ decision: "ask", status: "pending", code: "needs_review", ready: false });
  expect(asked.args).toBeUndefined();
  const waiting = world.decide(request, { wait: 55 });
  await world.review(asked.id, { action: "edit", typed: { amount_inr: "₹1,000" } });
  expect(await waiting).toEqual({
    id: asked.id,
    decision: "allow",
    status: "claimed",
    code: "approved",
    reason: "Approved by Meera, who changed amount_inr from ₹1,200 to ₹1,000",
    args: { order_id: "A100", amount_inr: 1000 },
    edited: true,
  });
  expect(await world.decide(request)).toMatchObject({ decision: "deny", code: "already_claimed" });
  expect((await world.result(asked.id, { outcome: "succeeded" })).status).toBe("succeeded");
  expect(await world.record(asked.id)).not.toHaveProperty("decision");
  expect(types(await world.audit("run-1"))).toEqual(["decision", "edit", "claim", "refusal", "result"]);
});

test("the winning attempt replays for two minutes while the call is claimed", async () => {
  const world = await setUp();
  const [late, reported, bare] = [note({ attempt: "a" }), note({ attempt: "a" }), note()];
  const first = await world.decide(late);
  expect(await world.decide(late)).toEqual(first);
  expect((await world.decide({ ...late, attempt: "b" })).code).toBe("already_claimed");
  expect((await world.decide({ ...late, claim: false })).decision).toBe("deny");
  await world.decide(bare);
  expect((await world.decide(bare)).code).toBe("already_claimed");
  await world.result((await world.decide(reported)).id, { outcome: "not_run" });
  expect((await world.decide(reported)).code).toBe("already_claimed");
  await world.advance(2 * MINUTE);
  expect((await world.decide(late)).code).toBe("already_claimed");
});

test("looking ahead never allows, and an approval that nobody claims expires", async () => {
  const world = await setUp();
  const [claimed, forgotten] = [note(), note()];
  for (const request of [claimed, claimed, forgotten]) {
    expect(await world.decide({ ...request, claim: false }, { wait: 55 })).toMatchObject({
      decision: "ask",
      status: "approved",
      ready: true,
    });
  }
  expect(await world.decide(claimed)).toMatchObject({ decision: "allow", code: "allowed" });
  await world.advance(24 * 60 * MINUTE);
  expect(await world.decide(forgotten)).toMatchObject({ decision: "deny", code: "expired" });
});

test("the same ids with another tool, other arguments or another user conflict", async () => {
  const world = await setUp();
  const request = note({ args: { a: 1, b: { c: 2, d: 3 } }, claim: false });
  await world.decide(request);
  expect((await world.decide({ ...request, args: { b: { d: 3, c: 2 }, a: 1 } })).ready).toBe(true);
  for (const change of [{ tool: "send_email" }, { args: { a: 2 } }, { user: "ravi" }]) {
    expect((await world.decide({ ...request, ...change })).status).toBe(409);
  }
  expect(types(await world.audit("run-1")).filter((type) => type === "refusal")).toHaveLength(3);
  expect((await world.decide(request, { key: "billing" })).ready).toBe(true);
});

test("a run's user and parent are set once, and a sub-run inherits the user", async () => {
  const world = await setUp();
  await world.decide(note({ run_id: "root", user: "asha" }));
  const sub = { run_id: "sub", parent_run_id: "root" };
  expect((await world.decide(refund(100, { ...sub, user: undefined }))).decision).toBe("allow");
  const conflicts = [
    { run_id: "root", user: "ravi" },
    { run_id: "sub-2", parent_run_id: "root", user: "ravi" },
    { run_id: "sub", parent_run_id: "elsewhere" },
    { run_id: "root", parent_run_id: "sub" },
    { run_id: "self", parent_run_id: "self" },
  ];
  for (const conflict of conflicts) expect((await world.decide(note(conflict))).status).toBe(409);
  expect((await world.decide(note({ run_id: "root" }))).decision).toBe("allow");
});

test("the claim runs today's policy on the facts just sent", async () => {
  const world = await setUp();
  const [shrunk, stricter, plain] = [refund(1200), refund(1100), refund(400)];
  for (const request of [shrunk, stricter]) await world.review((await world.decide(request)).id);
  await world.decide({ ...plain, claim: false });
  const facts = { order: { owner: "asha", amount_inr: 100 } };
  expect(await world.decide({ ...shrunk, facts })).toMatchObject({
    status: "denied",
    reason: "more than the order cost",
  });
  expect((await world.decide(shrunk)).decision).toBe("deny");
  await world.setPolicy((policy) => {
    policy.reviews.security = { channel: "C0SECURITY", users: ["U0SAM"] };
    policy.tools.refund_order.rules.push({ ask: "true", review: "security", reason: "new rule" });
  });
  for (const request of [stricter, plain]) {
    expect(await world.decide(request)).toMatchObject({
      decision: "deny",
      reason: expect.stringContaining("not given (security)"),
    });
  }
});

test("a waiter that has hung up claims nothing", async () => {
  const world = await setUp();
  const request = refund();
  const { id } = await world.decide(request);
  const hangUp = new AbortController();
  const waiters = async () =>
    /countersign_waiters (\d+)/.exec((await world.http("GET", "/metrics", { key: "omar" })).text)[1];
  const waiting = world.decide(request, { wait: 55, signal: hangUp.signal }).catch(() => "gone");
  await expect.poll(waiters).toBe("1");
  hangUp.abort();
  await expect.poll(waiters).toBe("0");
  await world.review(id);
  expect([await waiting, (await world.decide(request)).decision]).toEqual(["gone", "allow"]);
});

test("the first result is final, and only a claimed call has one", async () => {
  const world = await setUp();
  const [claimed, pending] = [await world.decide(note()), await world.decide(refund())];
  expect((await world.result(pending.id, { outcome: "succeeded" })).status).toBe(409);
  expect((await world.cancel(claimed.id)).status).toBe(409);
  const unreported = async () =>
    (await world.http("GET", "/v1/decisions?status=claimed", { key: "omar" })).body.decisions;
  expect(await unreported()).toMatchObject([{ id: claimed.id }]);
  await world.result(claimed.id, { outcome: "failed", summary: "timed out" }, "omar");
  expect((await world.result(claimed.id, { outcome: "failed" })).result).toEqual({
    outcome: "failed",
    summary: "timed out",
  });
  expect((await world.result(claimed.id, { outcome: "succeeded" })).status).toBe(409);
  expect(await unreported()).toEqual([]);
  expect((await world.cancel(pending.id)).status).toBe("cancelled");
  expect((await world.review(pending.id)).status).toBe(409);
});

test("observe mode allows, says what it would have done, posts no card and obeys kills", async () => {
  const world = await setUp({
    policy: (policy) => Object.assign(policy.agents.support, { mode: "observe" }),
  });
  const observed = (decision) => ({
    decision: "allow",
    reason: expect.stringContaining("Observe mode"),
    observed: { decision },
  });
  expect(await world.decide(refund(1200))).toMatchObject(observed("ask"));
  expect(await world.decide(refund(5000))).toMatchObject(observed("deny"));
  await world.kill("agent", "support");
  expect((await world.decide(note())).code).toBe("killed");
  await world.slack.waitFor(() => world.slack.messages("#on-call")[0]);
  expect(world.slack.messages("#approvals")).toEqual([]);
});

describe.skipIf(!hasPostgres)("on two replicas", () => {
  const twenty = (world, act) =>
    Promise.all(Array.from({ length: 20 }, (_, n) => act(world.replicas[n % 2], n)));

  test("twenty simultaneous requests make one call, and twenty claims get one allow", async () => {
    const world = await setUp({ replicas: 2 });
    const request = refund();
    const ids = new Set((await twenty(world, (replica) => replica.decide(request))).map(({ id }) => id));
    expect(ids.size).toBe(1);
    const waiting = twenty(world, (replica, n) =>
      replica.decide({ ...request, attempt: `a${n}` }, { wait: 55 }),
    );
    await world.review([...ids][0]);
    const fresh = note();
    for (const answers of [await waiting, await twenty(world, (replica) => replica.decide(fresh))]) {
      expect(answers.filter(({ decision }) => decision === "allow")).toHaveLength(1);
      expect(answers.filter(({ code }) => code === "already_claimed")).toHaveLength(19);
    }
  });
});
