import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { type Database, rowsOf } from "../../src/db/database.ts";
import { POSTGRES_MAJOR } from "../../src/db/embedded/layout.ts";
import { openEmbedded } from "../../src/db/embedded/open.ts";
import { keepUp } from "../../src/db/embedded/upkeep.ts";

const root = mkdtempSync(join(tmpdir(), "countersign-embedded-"));
afterAll(() => rmSync(root, { recursive: true }));

describe("on disk", () => {
  const dataDir = join(root, "dätä dir #1");
  let db: Database;
  beforeAll(async () => {
    // What a first start leaves when it is cut short.
    mkdirSync(join(dataDir, "db.new"), { recursive: true });
    writeFileSync(join(dataDir, "db.new", "PG_VERSION"), POSTGRES_MAJOR);
    db = await openEmbedded(dataDir);
  }, 120_000);
  afterAll(() => db.close());

  test("the data is private, and of the Postgres major that is expected", () => {
    expect(readdirSync(dataDir).sort()).toEqual(["db", "db.lock"]);
    expect(statSync(join(dataDir, "db")).mode & 0o777).toBe(0o700);
    expect(readFileSync(join(dataDir, "db", "PG_VERSION"), "utf8").trim()).toBe(POSTGRES_MAJOR);
  });

  test("the line takes text and answers text", async () => {
    const answer = await db.line.ask("select ($1::json ->> 'a') || $2", ['{"a":"₹"}', "'; --"]);
    expect(answer).toBe("₹'; --");
    expect(await db.line.ask("select json_build_array($1::bigint)", ["7"])).toBe("[7]");
  });

  test("a notification reaches its listener", async () => {
    const heard = vi.fn();
    db.listen("countersign", heard);
    await vi.waitFor(async () => {
      await db.orm.execute(sql`notify countersign`);
      expect(heard).toHaveBeenCalled();
    }, 10_000);
  });

  test("upkeep clears dead rows and moves the point from which a crash is recovered", async () => {
    const redo = () => rowsOf(db.orm, sql`select redo_lsn::text from pg_control_checkpoint()`);
    const before = await redo();
    await db.orm.execute(sql`create table churn as select generate_series(1, 2000) as n`);
    await db.orm.execute(sql`delete from churn`);
    await db.orm.execute(sql`select pg_stat_force_next_flush()`);
    expect(await keepUp(db.orm)).toEqual({ tended: ["churn"] });
    expect(await db.line.ask("select pg_relation_size('churn')", [])).toBe("0");
    expect(await redo()).not.toEqual(before);
    expect(await keepUp(db.orm)).toEqual({ tended: [] });
  });

  test("the directory is refused while it is open, and free once it is closed", async () => {
    await expect(openEmbedded(dataDir)).rejects.toThrow(`Another Countersign is using ${dataDir}`);
    await db.close();
    db = await openEmbedded(dataDir);
    expect(await db.line.ask("select count(*) from churn", [])).toBe("0");
  }, 60_000);
});

test("a directory of another Postgres major is refused, and left alone", async () => {
  const dataDir = join(root, "old");
  mkdirSync(join(dataDir, "db"), { recursive: true });
  await expect(openEmbedded(dataDir)).rejects.toThrow("is not a database");
  writeFileSync(join(dataDir, "db", "PG_VERSION"), "16\n");
  await expect(openEmbedded(dataDir)).rejects.toThrow(/written by Postgres 16.*embeds Postgres \d+/);
  expect(readdirSync(join(dataDir, "db"))).toEqual(["PG_VERSION"]);
});
