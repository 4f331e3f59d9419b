import { execFile } from "node:child_process";
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { backUp, copyToPostgres, restore } from "../../src/backup/commands.ts";
import { postgresBin } from "../support/cluster.ts";
import { freshDatabase, hasPostgres, withSql } from "../support/database.ts";
import { note, refund } from "../support/service.ts";
import { deployment, EMBEDDED } from "./deployment.ts";
import { expectIntact, historyPolicy, makeHistory } from "./history.ts";

const SLOW = { timeout: 240_000 };
const postgresProgram = (name, ...args) => promisify(execFile)(join(postgresBin(), name), args);

async function worldWithHistory(env) {
  const world = await deployment({ policy: historyPolicy, env });
  const replica = await world.addReplica();
  return { ...world, replica, history: await makeHistory(replica, world.slack) };
}

/** Every table's rows, as text. */
function contentsOf(url) {
  return withSql(url, async (sql) => {
    const contents = {};
    for (const { relname } of await sql`select relname from pg_stat_user_tables`) {
      const rows = await sql`select stored::text from ${sql(relname)} stored order by 1`.values();
      contents[relname] = relname === "countersign_migrations" ? rows.length : rows.flat();
    }
    return contents;
  });
}

test("the embedded database is backed up and restored", SLOW, async () => {
  const { command, replica, history, slack, dataDir, dir, spawn } = await worldWithHistory(EMBEDDED);
  await expect(backUp({ dataDir }, join(dir, "early.gz"))).rejects.toThrow("Another Countersign is using");
  await replica.stop();
  const saved = await command(["database", "backup", "backup.gz", "--data-dir", dataDir]);
  expect(saved).toMatchObject({ code: 0, stdout: expect.stringContaining(join(dataDir, "secret")) });
  expect(statSync(join(dir, "backup.gz")).mode & 0o777).toBe(0o600);

  const secret = readFileSync(join(dataDir, "secret"), "utf8").trim();
  rmSync(dataDir, { recursive: true });
  const restored = await command(["database", "restore", "backup.gz", "--data-dir", dataDir]);
  expect(restored).toMatchObject({ code: 0, stdout: expect.stringContaining("countersign kill all") });
  await expectIntact(await spawn({ COUNTERSIGN_SECRET: secret }), slack, history);
});

describe.skipIf(!hasPostgres)("with Postgres", () => {
  test("the embedded database moves to it", SLOW, async () => {
    const { command, replica, history, slack, dataDir, addReplica } = await worldWithHistory(EMBEDDED);
    await replica.stop();
    const DATABASE_URL = await freshDatabase();
    const copied = await command(["database", "copy", "--data-dir", dataDir], { DATABASE_URL });
    expect(copied).toMatchObject({ code: 0, stdout: expect.stringContaining(join(dataDir, "secret")) });

    const COUNTERSIGN_SECRET = readFileSync(join(dataDir, "secret"), "utf8").trim();
    const moved = await addReplica({ DATABASE_URL, COUNTERSIGN_SECRET });
    await expect(copyToPostgres({ url: DATABASE_URL, dataDir })).rejects.toThrow(
      "already has Countersign's tables",
    );
    await expectIntact(moved, slack, history);
  });

  test("pg_dump of a running service restores", async () => {
    const { replica, history, slack, dir, env, addReplica } = await worldWithHistory();
    const [file, DATABASE_URL] = [join(dir, "countersign.dump"), await freshDatabase()];
    await postgresProgram("pg_dump", "--format=custom", `--file=${file}`, env.DATABASE_URL);
    await replica.stop();
    await postgresProgram(
      "pg_restore",
      "--single-transaction",
      "--no-owner",
      `--dbname=${DATABASE_URL}`,
      file,
    );
    await expectIntact(await addReplica({ DATABASE_URL }), slack, history);
  });

  test("a backup holds every row of every table, and a damaged one restores nothing", async () => {
    const { replica, dir, env } = await worldWithHistory();
    await Promise.all(
      Array.from({ length: 300 }, () => replica.decide(note({ args: { text: "x".repeat(2000) } }))),
    );
    await replica.stop();
    const file = join(dir, "backup.gz");
    await backUp({ url: env.DATABASE_URL }, file);
    await expect(backUp({ url: env.DATABASE_URL }, file)).rejects.toThrow("already exists");

    const url = await freshDatabase();
    const bytes = readFileSync(file);
    const rewritten = (from, to) => gzipSync(gunzipSync(bytes).toString().replace(from, to));
    for (const [damaged, cause] of [
      [bytes.subarray(0, -20), "is not a whole backup"],
      [Buffer.from(bytes).fill(0, bytes.length - 8, bytes.length - 4), "is not a whole backup"],
      ["", "is not a whole backup"],
      ["PGDMP", "is not a whole backup"],
      [gzipSync("some other file"), "is not a whole backup"],
      [rewritten(/version \d+/, "version 9999"), "written by a newer Countersign"],
      [rewritten(/^runs\t/m, "pg_authid\t"), "none of Countersign's tables"],
    ]) {
      writeFileSync(join(dir, "damaged.gz"), damaged);
      await expect(restore({ url }, join(dir, "damaged.gz"))).rejects.toThrow(cause);
      expect(await contentsOf(url)).toEqual({});
    }
    await restore({ url }, file);
    expect(await contentsOf(url)).toEqual(await contentsOf(env.DATABASE_URL));
  });

  test("a restore forgets a later claim, and killing all keeps it from running again", async () => {
    const { addReplica, dir, env } = await deployment();
    const before = await addReplica();
    const [approved, automatic] = [refund(), refund(100)];
    await before.review((await before.decide(approved)).id);
    await backUp({ url: env.DATABASE_URL }, join(dir, "backup.gz"));
    expect(await before.decide(approved)).toMatchObject({ decision: "allow" });
    const { id } = await before.decide(automatic);
    await before.stop();

    const url = await freshDatabase();
    await restore({ url }, join(dir, "backup.gz"));
    const after = await addReplica({ DATABASE_URL: url });
    expect(await after.decide({ ...approved, claim: false })).toMatchObject({ ready: true });
    await after.resume((await after.kill("all")).id);
    expect(await after.decide(approved)).toMatchObject({ decision: "deny", status: "cancelled" });
    // Only its id, as an idempotency key, protects a call that needed no review.
    expect(await after.decide(automatic)).toMatchObject({ decision: "allow", id });
  });

  test("a source that is not there is refused, and nothing is created", async () => {
    const { dir, dataDir, env } = await deployment();
    const [url, file] = [env.DATABASE_URL, join(dir, "backup.gz")];
    await expect(backUp({ dataDir }, file)).rejects.toThrow(`There is no database in ${dataDir}`);
    await expect(backUp({ url }, file)).rejects.toThrow("holds no Countersign data");
    await expect(restore({ dataDir }, file)).rejects.toThrow(`There is no file ${file}`);
    await expect(copyToPostgres({ dataDir })).rejects.toThrow("Set DATABASE_URL");
    expect([dataDir, file].filter(existsSync)).toEqual([]);
  });
});
