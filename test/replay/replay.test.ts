import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { parsePolicy } from "../../src/policy/load.ts";
import { replay } from "../../src/replay/replay.ts";
import { exportFrom, operator } from "../audit/auditor.ts";
import { cli } from "../support/cli.ts";
import { note, openWorld, refund, setUp, shopPolicy } from "../support/service.ts";

const perOrder = { name: "per order", tools: ["refund_order"], sum: "args.amount_inr", per: "args.order_id" };
const yamlOf = (change) => stringify(shopPolicy(change), { aliasDuplicateObjects: false });
const askAbove = (amount) => (policy) =>
  Object.assign(policy.tools.refund_order.args.amount_inr, { ask_above: amount });
const limited = (limit) => (policy) => Object.assign(policy, { limits: [{ ...perOrder, ...limit }] });

let world: Awaited<ReturnType<typeof openWorld>>;
const replayed = (change, query, selection) =>
  replay(parsePolicy(yamlOf(change)), exportFrom(world, query), selection);
const brief = ({ differences }) =>
  differences.map(
    ({ call_id, before, after, doubts }) =>
      `${call_id} ${before.effect}>${after.effect}${doubts.length ? "?" : ""}`,
  );

beforeAll(async () => {
  world = await openWorld({
    policy: (policy) =>
      Object.assign(policy.tools.note, { args: { text: { type: "string", exempt: ["credit_card"] } } }),
  });
  await world.review((await world.decide(refund(900, { call_id: "rejected" }))).id, {
    action: "reject",
    reason: "No",
  });
  await world.review((await world.decide(refund(1200, { call_id: "edited" }))).id, {
    action: "edit",
    args: { amount_inr: 600 },
  });
  await world.decide(refund(300, { call_id: "third" }));
  await world.decide(refund(200, { call_id: "fourth" }));
  await world.decide(note({ call_id: "card", args: { text: ["4111", "1111", "1111", "1111"].join(" ") } }));
  await world.kill("run", "run-1");
  await world.decide(refund(100, { call_id: "killed" }));
});
afterAll(() => world.close());

test("the policy in force changes nothing, and a masked argument is a stated doubt", async () => {
  const report = await replayed();
  expect(report).toMatchObject({ replayed: 5, skipped: 1 });
  expect(report.differences).toMatchObject([
    { call_id: "card", changed: false, doubts: ["args.text is stored masked"] },
  ]);
});

test("a looser threshold lists the cards that would go, with what people answered", async () => {
  const { differences } = await replayed(askAbove(1200), {}, { tool: "refund_order" });
  expect(differences).toMatchObject([
    { call_id: "rejected", after: { effect: "allow" }, answer: "rejected", doubts: [] },
    {
      call_id: "edited",
      after: { effect: "allow" },
      answer: "edited",
      summary: "Refund ₹1,200 to asha for order A100",
    },
  ]);
});

test("another review is a change, though the call is still asked", async () => {
  const report = await replayed((policy) => {
    policy.reviews.finance = { channel: "C0FINANCE", users: ["U0KIRAN"] };
    policy.tools.refund_order.review = "finance";
  });
  expect(report.differences[0]).toMatchObject({
    before: { reviews: ["default"] },
    after: { reviews: ["finance"] },
  });
});

test("a new limit counts what ran, as edited, and is unsure after a call that nobody was asked about", async () => {
  const only = { tool: "refund_order" };
  expect(brief(await replayed(limited({ deny_above: 1200 }), {}, only))).toEqual([]);
  expect(brief(await replayed(limited({ ask_above: 1000 }), {}, only))).toEqual(["fourth allow>ask"]);
  expect(brief(await replayed(limited({ ask_above: 800 }), {}, only))).toEqual([
    "third allow>ask",
    "fourth allow>ask?",
  ]);
});

test("a call that would have run unasked counts in full, whatever people said of it", async () => {
  const report = await replayed(
    (policy) => askAbove(1200)(limited({ deny_above: 2200 })(policy)),
    {},
    { tool: "refund_order" },
  );
  expect(brief(report)).toEqual([
    "rejected ask>allow",
    "edited ask>allow",
    "third allow>deny",
    "fourth allow>deny",
  ]);
});

test("totals from a filtered export, and facts that would be looked up, are stated doubts", async () => {
  const partial = await replayed(limited({ deny_above: 5000 }), { tool: "refund_order" });
  expect(partial.differences[0].doubts).toEqual([
    'the total of "per order" may include calls that are not in this export',
  ]);
  const looked = await replayed((policy) => {
    policy.tools.refund_order.lookups = { risk: { url: `${world.url}/never-fetched/{args.order_id}` } };
  });
  expect(looked.differences[0].doubts).toEqual(["facts.risk would be looked up, and was not recorded"]);
});

test("the command reads the service or a file, warns of overruled reviewers, and refuses a broken-off export", async () => {
  writeFileSync(join(world.dir, "candidate.yaml"), yamlOf(askAbove(1000)));
  const live = await operator(world)("policy", "replay", "candidate.yaml");
  expect(live.code).toBe(0);
  expect(live.stdout).toContain(
    "refund_order: ask (default) → allow: 1 call\n  Refund ₹900 to asha for order A100",
  );
  expect(live.stdout).toContain("Warning: 1 call that a reviewer rejected or edited would run unasked.");

  const whole = await buffer(exportFrom(world));
  const offline = (input) =>
    cli(["policy", "replay", "candidate.yaml", "--from", "-", "--fail-on-change"], { cwd: world.dir, input });
  expect(await offline(whole)).toMatchObject({ code: 1, stdout: live.stdout });
  expect(await offline(whole.subarray(0, 3000))).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("breaks off"),
  });
});

test("replaying the policy that made a history, limits and all, reproduces it", async () => {
  const policy = (shop) => {
    shop.limits = [
      { ...perOrder, ask_above: 900, deny_above: 3000 },
      { name: "hourly", tools: ["refund_order"], window: "hour", deny_above: 6 },
    ];
    shop.agents.billing.mode = "observe";
  };
  const service = await setUp({ policy });
  const fates = ["leave", "approve", "edit", "reject", "cancel", "not_run", "wait", "observe"];
  const step = fc.tuple(
    fc.integer({ min: 100, max: 1300 }),
    fc.constantFrom("A", "B", "C", "D"),
    fc.constantFrom(...fates),
  );
  for (const [amount_inr, order_id, fate] of fc.sample(step, { seed: 11, numRuns: 80 })) {
    const call = refund(0, { args: { order_id, amount_inr } });
    const { id } = await service.decide(call, { key: fate === "observe" ? "billing" : "support" });
    if (fate === "approve") await service.review(id).then(() => service.decide(call));
    if (fate === "edit") await service.review(id, { action: "edit", args: { amount_inr: 50 } });
    if (fate === "reject") await service.review(id, { action: "reject", reason: "No" });
    if (fate === "cancel") await service.cancel(id);
    if (fate === "not_run") await service.result(id, { outcome: "not_run" });
    if (fate === "wait") await service.advance(40 * 60_000);
  }
  const codes = new Set((await service.audit()).map(({ data }) => data.code));
  expect([...codes]).toEqual(expect.arrayContaining(["allowed", "needs_review", "limit", "rule", "expired"]));
  const report = await replay(parsePolicy(yamlOf(policy)), exportFrom(service));
  expect(report.differences).toEqual([]);
  expect(report.replayed + report.skipped).toBe(80);
});
