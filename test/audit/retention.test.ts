import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { openCheckpoint } from "../../src/audit/checkpoints/token.ts";
import { SYSTEM } from "../../src/audit/entry.ts";
import { openExport } from "../../src/audit/export/export.ts";
import { prunable, prune } from "../../src/audit/prune.ts";
import { auditCheckpoints } from "../../src/audit/schema.ts";
import { verifyExport } from "../../src/audit/verify/verify.ts";
import { cursors } from "../../src/events/schema.ts";
import { withSql } from "../support/database.ts";
import { hasPostgres, refund, setUp } from "../support/service.ts";
import { asOperator, checkpoint, operator, tamper, verifyLive, writeNotes } from "./auditor.ts";

const DAY = 86_400_000;
const policy = (shop) => Object.assign(shop, { audit: { retention: "30d", checkpoint_every: "365d" } });
const headOf = ({ seq, hash }) => ({ seq, hash });

/** Six entries, checkpointed 31 days ago, and two recent ones. */
async function aged(world, replica = world) {
  await writeNotes(replica, 6);
  const old = await checkpoint(replica);
  await world.advance(31 * DAY);
  await writeNotes(replica, 2);
  return old;
}

test("prune archives first; the archive and the rest both verify, time after time", async () => {
  const world = await setUp({ policy });
  const old = await aged(world);
  const recent = await checkpoint(world);
  const archive = (name) =>
    verifyExport([readFileSync(join(world.dir, name))], { keys: [old.public_key], checkpoints: [] });

  expect((await operator(world)("audit", "prune")).stdout).toContain(
    "up to 6 in audit-through-6.jsonl, and removed 6",
  );
  expect(await archive("audit-through-6.jsonl")).toMatchObject({ entries: 6, closing: headOf(old) });
  expect(await verifyLive(world, [openCheckpoint(recent.checkpoint)])).toMatchObject({
    entries: 3,
    prunedThrough: 6,
  });
  expect((await world.audit()).at(-1)).toMatchObject({
    type: "prune",
    actor: "operator:omar",
    data: { through: 6 },
  });
  expect(await prunable(world.core)).toBeUndefined();
  expect((await asOperator(world, "GET", "/export?through=3")).body.detail).toContain("have been pruned");

  await world.advance(31 * DAY);
  await operator(world)("audit", "prune", "--out", "second.jsonl");
  expect(await archive("second.jsonl")).toMatchObject({ entries: 2, prunedThrough: 6 });
  expect(await verifyLive(world)).toMatchObject({ entries: 2, prunedThrough: 8 });
});

test("retention is off by default", async () => {
  const world = await setUp();
  const through = headOf(await aged(world));
  const refused = await asOperator(world, "POST", "/prune", { through });
  expect([refused.status, refused.body.detail]).toEqual([409, expect.stringContaining("Retention is off")]);
});

test("it never removes what is recent, last, or still to be read by Slack or a webhook", async () => {
  const world = await setUp({ policy });
  const { orm } = world.core.db;
  await world.cancel((await world.decide(refund())).id);
  const first = headOf(await checkpoint(world));
  await world.advance(31 * DAY);
  expect(await prunable(world.core)).toBeUndefined();

  await writeNotes(world, 1);
  await expect.poll(() => prunable(world.core)).toEqual(first);
  await orm.insert(cursors).values({ name: "slow", seq: 0 });
  expect(await prunable(world.core)).toBeUndefined();
  await orm.delete(cursors).where(eq(cursors.name, "slow"));

  const recent = headOf(await checkpoint(world));
  await writeNotes(world, 1);
  for (const through of [recent, { ...first, hash: recent.hash }]) {
    expect((await asOperator(world, "POST", "/prune", { through })).status).toBe(409);
  }
  await orm.update(auditCheckpoints).set({ at: 0 });
  await expect(prunable(world.core)).rejects.toThrow("does not hold");
  expect(await verifyLive(world)).toMatchObject({ entries: 4 });
});

test("a log that does not verify is not pruned", async () => {
  const world = await setUp({ policy });
  await aged(world);
  await tamper(world, "update audit_entries set entry = replace(entry, 'note', 'nota') where seq = 3");
  const { code, stderr } = await operator(world)("audit", "prune");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/Nothing was pruned.*Entry 3 was altered/)]);
  expect(existsSync(join(world.dir, "audit-through-6.jsonl"))).toBe(true);
  expect(await world.audit()).toHaveLength(8);
});

test("pruning goes in signed batches, and breaks off an export that it overtakes", async () => {
  const world = await setUp({ policy });
  const old = await aged(world);
  const overtaken = await openExport(world.core, { format: "jsonl", filter: {} });
  await overtaken.next();
  expect(await prune(world.core, headOf(old), SYSTEM, 4)).toBe(6);
  const marks = await world.core.db.orm
    .select()
    .from(auditCheckpoints)
    .where(eq(auditCheckpoints.kind, "pruned"));
  expect(marks.map(({ seq }) => seq).sort()).toEqual([4, 6]);
  await expect(overtaken.next()).rejects.toThrow("pruned while it was being exported");
});

test.skipIf(!hasPostgres)(
  "the role in docs/audit.md runs the service, and cannot change the log",
  async () => {
    const world = await setUp({ policy });
    await world.stop();
    const role = `service_${randomBytes(4).toString("hex")}`;
    const docs = readFileSync(new URL("../../docs/audit.md", import.meta.url), "utf8");
    const grants = /```sql\n(.*?)```/s
      .exec(docs)[1]
      .replaceAll("countersign_service", role)
      .trim()
      .split("\n");
    const asOwner = (statements) =>
      withSql(world.env.DATABASE_URL, (sql) => sql.unsafe(statements.join("\n")));
    await asOwner([...grants.slice(0, -1), `ALTER ROLE ${role} PASSWORD '${role}';`]);
    const url = Object.assign(new URL(world.env.DATABASE_URL), { username: role, password: role }).href;

    const replica = await world.addReplica({ DATABASE_URL: url });
    const through = headOf(await aged(world, replica));
    const call = refund();
    const { id } = await replica.decide(call);
    await world.slack.click(
      "U0MEERA",
      await world.slack.waitFor(() => world.slack.messages("C0APPROVALS")[0], 20_000),
      "Approve",
    );
    expect(await replica.decide(call, { wait: 20 })).toMatchObject({ id, decision: "allow" });
    await replica.resume((await replica.kill("all")).id);

    expect((await asOperator(replica, "POST", "/prune", { through })).body.detail).toContain(
      "Grant it EXECUTE",
    );
    await asOwner(grants.slice(-1));
    expect((await asOperator(replica, "POST", "/prune", { through })).body).toEqual({ removed: 6 });
    expect(await verifyLive(replica)).toMatchObject({ prunedThrough: 6 });
    expect(world.logs.filter((line) => line.includes("permission denied"))).toEqual([]);

    for (const statement of [
      "set countersign.pruning = 'on'; delete from audit_entries",
      "update audit_entries set hash = ''",
      "truncate audit_entries",
      "alter table audit_entries disable trigger append_only",
      "drop table audit_entries",
      "delete from audit_checkpoints",
    ]) {
      await expect(withSql(url, (sql) => sql.unsafe(statement))).rejects.toThrow(
        /permission denied|must be owner/,
      );
    }
  },
);
