import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { checkpointIfDue } from "../../src/audit/checkpoints/start.ts";
import { openCheckpoint, publicKeyOf } from "../../src/audit/checkpoints/token.ts";
import { auditCheckpoints, auditKeys } from "../../src/audit/schema.ts";
import { cli } from "../support/cli.ts";
import { SECRET } from "../support/database.ts";
import { hasPostgres, setUp } from "../support/service.ts";
import { checkpoint, exportFrom, operator, tamper, verifyLive, writeNotes } from "./auditor.ts";
import { otherKey } from "./chains.ts";

const HOUR = 3_600_000;

test("a checkpoint is made once among replicas, when it is due and the log has grown", async () => {
  const world = await setUp({ replicas: hasPostgres ? 2 : 1 });
  async function stored() {
    await Promise.all([...world.replicas, ...world.replicas].map(({ core }) => checkpointIfDue(core)));
    return (await world.core.db.orm.select().from(auditCheckpoints)).map(({ seq }) => seq).sort();
  }
  await world.advance(2 * HOUR);
  expect(await stored()).toEqual([]);
  await writeNotes(world, 4);
  expect(await stored()).toEqual([]);
  await world.advance(HOUR + 5000);
  expect(await stored()).toEqual([4]);
  await world.advance(HOUR + 5000);
  expect(await checkpoint(world)).toMatchObject({ seq: 4 });
  expect(await stored()).toEqual([4]);
  await writeNotes(world, 1);
  expect(await stored()).toEqual([4, 5]);
});

test("the line in Slack, pasted as it is, catches a tail that was cut off with its checkpoints", async () => {
  const world = await setUp();
  const { slack } = world;
  await writeNotes(world, 6);
  const { stdout: token } = await operator(world)("audit", "checkpoint");
  const line = slack.textOf(await slack.waitFor(() => slack.messages("C0ONCALL")[0], 20_000));
  expect(line).toContain(token.trim());
  expect(line).not.toContain("\n");
  const verify = () => operator(world)("audit", "verify", "--checkpoint", line);
  expect(await verify()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("matches your checkpoint of entry 6"),
  });

  await tamper(world, "delete from audit_entries where seq > 4");
  expect(await verifyLive(world)).toMatchObject({ kind: "missing", seq: 5 });
  await world.core.db.orm.delete(auditCheckpoints);
  expect(await verifyLive(world)).toMatchObject({ entries: 4 });
  expect(await verify()).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^FAILED: Entries 5 to 6 are missing/),
  });
});

test("a change in the database is named by its entry", async () => {
  const world = await setUp();
  await writeNotes(world, 20);
  const swap = "from audit_entries other where (audit_entries.seq, other.seq) in ((14, 15), (15, 14))";
  // Each lies before the last, so it becomes the first fault.
  for (const [statement, kind, seq] of [
    ["update audit_entries set entry = replace(entry, 'note', 'nota') where seq = 18", "altered", 18],
    [`update audit_entries set entry = other.entry, hash = other.hash ${swap}`, "reordered", 14],
    ["delete from audit_entries where seq = 12", "missing", 12],
    ["update audit_entries set run_no = null where seq = 10", "altered", 10],
    [String.raw`update audit_entries set entry = E'not\nJSON' where seq = 8`, "altered", 8],
    ["select audit_prune(3)", "missing", 1],
  ]) {
    await tamper(world, statement);
    expect(await verifyLive(world), statement).toMatchObject({ kind, seq });
  }
});

test("an export verifies offline, and old checkpoints outlive a change of secret", async () => {
  const world = await setUp();
  await writeNotes(world, 3);
  const old = await checkpoint(world);
  await world.stop();
  const replica = await world.addReplica({
    COUNTERSIGN_SECRET: "n".repeat(40),
    COUNTERSIGN_SECRET_PREVIOUS: SECRET,
  });
  await writeNotes(replica, 2);
  await replica.core.db.orm.insert(auditKeys).values({ key: publicKeyOf(otherKey), proof: "0".repeat(32) });
  expect(await verifyLive(replica, [openCheckpoint(old.checkpoint)])).toMatchObject({
    entries: 5,
    matched: [3],
  });

  const { stdout: keys } = await operator(world, replica.url)("audit", "key");
  expect(keys.trim().split("\n")).toEqual([publicKeyOf(replica.core.keyring.signingKey), old.public_key]);
  writeFileSync(join(world.dir, "keys"), keys);
  writeFileSync(join(world.dir, "log.jsonl"), await buffer(exportFrom(replica)));
  await replica.stop();

  const offline = (...args) => cli(["audit", "verify", "log.jsonl", ...args], { cwd: world.dir });
  expect(await offline("--public-key", "keys", "--checkpoint", old.checkpoint)).toMatchObject({ code: 0 });
  expect(await offline("--public-key", old.public_key)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("not trusted"),
  });
  expect(await offline()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("does not show whose key"),
  });
});

test("the triggers refuse every change to an entry", async () => {
  const world = await setUp();
  await writeNotes(world, 1);
  for (const statement of [
    "update audit_entries set hash = ''",
    "delete from audit_entries",
    "truncate audit_entries",
  ]) {
    await expect(world.core.db.orm.execute(sql.raw(statement))).rejects.toMatchObject({
      cause: { message: "audit entries are append-only" },
    });
  }
});
