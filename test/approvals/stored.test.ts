import { expect, test } from "vitest";
import { SYSTEM } from "../../src/audit/entry.ts";
import { prune } from "../../src/audit/prune.ts";
import { calls } from "../../src/ledger/schema.ts";
import { checkpoint, tamper, writeNotes } from "../audit/auditor.ts";
import { hasPostgres, note, refund, setUp } from "../support/service.ts";

const DAY = 86_400_000;
const extras = { attempt: "a", evidence: [{ label: "Why", text: "₹ and \u001e" }], metadata: { thread: 7 } };

test("a call that the policy settled is stored once, and reads the same after its result", async () => {
  const world = await setUp();
  const { id } = await world.decide(refund(100, extras));
  const docs = async () => (await world.core.db.orm.select().from(calls)).map(({ doc }) => doc);
  expect(await docs()).toEqual([null]);
  const before = await world.record(id);
  expect(before).toMatchObject({ status: "claimed", args: { amount_inr: 100 }, metadata: extras.metadata });

  const after = await world.result(id, { outcome: "succeeded" });
  expect(await docs()).toEqual([expect.stringContaining("succeeded")]);
  expect(after).toEqual({
    ...before,
    status: "succeeded",
    result: after.result,
    updated_at: after.updated_at,
  });
  expect(await world.record(id)).toEqual(after);
});

test.skipIf(!hasPostgres)("another replica finds its attempt and its holds in the entry", async () => {
  const limits = [{ name: "refunds", tools: ["refund_order"], sum: "args.amount_inr", deny_above: 500 }];
  const world = await setUp({ replicas: 2, policy: (shop) => Object.assign(shop, { limits }) });
  const [, other] = world.replicas;
  const request = refund(400, extras);
  const answer = await world.decide(request);
  expect(await other.decide(request)).toEqual(answer);
  expect((await other.decide({ ...request, attempt: "b" })).code).toBe("already_claimed");

  expect((await other.decide(refund(400))).code).toBe("limit");
  await other.result(answer.id, { outcome: "not_run" });
  expect((await other.decide(refund(400))).code).toBe("allowed");
});

test("it outlives the pruning of its entry, and so cannot run again", async () => {
  const policy = (shop) => Object.assign(shop, { audit: { retention: "30d", checkpoint_every: "365d" } });
  const world = await setUp({ policy });
  const requests = [note(), note(), note({ tool: "unknown" })];
  const ids = [];
  for (const request of requests) ids.push((await world.decide(request)).id);
  await world.result(ids[1], { outcome: "failed" });
  const records = () => Promise.all(ids.map((id) => world.record(id)));
  const before = await records();

  const old = await checkpoint(world);
  await world.advance(31 * DAY);
  await writeNotes(world, 1);
  expect(await prune(world.core, old, SYSTEM)).toBe(4);
  expect(await records()).toEqual(before);

  await world.stop();
  const fresh = await world.addReplica();
  const codes = [];
  for (const request of requests) codes.push((await fresh.decide(request)).code);
  expect(codes).toEqual(["already_claimed", "already_claimed", "unknown_tool"]);
});

test("pages of unreported calls miss none of those made in the same millisecond", async () => {
  const world = await setUp();
  const answers = await Promise.all(Array.from({ length: 40 }, () => world.decide(note())));
  const listed = [];
  for (let after = ""; after !== null; ) {
    const path = `/v1/decisions?status=claimed&limit=3${after && `&after=${after}`}`;
    const { decisions, next } = (await world.http("GET", path, { key: "omar" })).body;
    listed.push(...decisions.map(({ id }) => id));
    after = next;
  }
  expect(listed.toSorted()).toEqual(answers.map(({ id }) => id).toSorted());
});

test.skipIf(!hasPostgres)(
  "one whose entry was removed is never allowed, and spoils no kill's report",
  async () => {
    const world = await setUp();
    const [lost, running] = [note(), note()];
    for (const request of [lost, running, refund()]) await world.decide({ ...request, user: "asha" });
    await tamper(world, "delete from audit_entries where seq = 1");

    const fresh = await world.addReplica();
    expect((await fresh.decide(lost)).status).toBe(500);
    expect(world.logs.join()).toContain("is missing. Run countersign audit verify");
    expect(await fresh.kill("all")).toMatchObject({
      cancelled: 1,
      unreported: [{ call_id: running.call_id }],
    });
  },
);
