import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MIGRATION_LOCK } from "../../src/db/migrate.ts";
import { freshDatabase, hasPostgres, withSql } from "../support/database.ts";
import { note, refund } from "../support/service.ts";
import { deployment, EMBEDDED, statusOf } from "./deployment.ts";

describe.skipIf(!hasPostgres)("on Postgres", () => {
  test("replicas that start together on an empty database migrate once and share one key", async () => {
    const world = await deployment();
    const replicas = await withSql(world.env.DATABASE_URL, async (sql) => {
      // Held until both have found the database empty.
      await sql`select pg_advisory_lock(${MIGRATION_LOCK}::bigint)`;
      const starting = Promise.all([world.spawn(), world.spawn()]);
      await expect.poll(() => waitersFor(sql, "0 s"), { timeout: 60_000 }).toBe(2);
      await sql`select pg_advisory_unlock_all()`;
      return starting;
    });
    const request = refund();
    const { id } = await replicas[0].decide(request);
    await replicas[1].review(id);
    expect(await replicas[1].decide(request)).toMatchObject({ id, decision: "allow" });
    expect(await replicas[0].decide(request)).toMatchObject({ code: "already_claimed" });
  });

  test("a migration outlasts the pool's query timeout and the server's own limits", async () => {
    const world = await deployment();
    const replica = await withSql(world.env.DATABASE_URL, async (sql) => {
      const name = sql(new URL(world.env.DATABASE_URL).pathname.slice(1));
      await sql`alter database ${name} set statement_timeout = '5s'`;
      await sql`alter database ${name} set lock_timeout = '5s'`;
      await sql`select pg_advisory_lock(${MIGRATION_LOCK}::bigint)`;
      const starting = world.addReplica();
      await Promise.race([starting, expect.poll(() => waitersFor(sql, "11 s"), { timeout: 60_000 }).toBe(1)]);
      await sql`select pg_advisory_unlock_all()`;
      return starting;
    });
    expect(await statusOf(replica, "/readyz")).toBe(200);
  });

  test("a database from a newer version is refused", async () => {
    const world = await deployment();
    await (await world.addReplica()).stop();
    await withSql(world.env.DATABASE_URL, (sql) => sql`insert into countersign_migrations values ('next')`);
    const { code, stderr } = await world.tryServe();
    expect(stderr).toMatch(/^countersign: .*written by a newer Countersign.*Upgrade/);
    expect(code).toBe(1);
  });

  test.each(["LATIN1", "SQL_ASCII"])("a database in %s is refused, and left empty", async (encoding) => {
    const name = `in_${encoding.toLowerCase()}_${process.pid}`;
    const server = process.env.TEST_POSTGRES_URL;
    await withSql(server, (sql) =>
      sql.unsafe(`create database ${name} encoding '${encoding}' template template0`),
    );
    const world = await deployment({ env: { DATABASE_URL: new URL(name, server).href } });
    await expect(world.addReplica()).rejects.toThrow(`encoding is ${encoding}, and Countersign needs UTF8`);
    const tables = await withSql(world.env.DATABASE_URL, (sql) => sql`select from pg_stat_user_tables`);
    expect(tables).toHaveLength(0);
  });

  test("a database that cannot be used is named as the cause, without its password", async () => {
    const world = await deployment();
    const url = Object.assign(new URL(`${await freshDatabase()}_not`), { password: "swordfish" }).href;
    const { message } = await world.addReplica({ DATABASE_URL: url }).catch((error) => error);
    expect(message).toMatch(/Cannot use the database at DATABASE_URL: .*does not exist/);
    expect(message).not.toContain("swordfish");
    await expect(world.addReplica({ DATABASE_URL: "localhost" })).rejects.toThrow(
      "has to look like postgres://",
    );
    await expect(world.addReplica({ COUNTERSIGN_SECRET: "" })).rejects.toThrow(
      "COUNTERSIGN_SECRET has to be set",
    );
  });
});

test("an embedded database that has lost its secret says so, and is not given another", async () => {
  const world = await deployment({ env: EMBEDDED });
  const replica = await world.addReplica();
  expect(await replica.decide(note())).toMatchObject({ decision: "allow" });
  await replica.stop();
  const secret = join(world.dataDir, "secret");
  rmSync(secret);
  await expect(world.addReplica()).rejects.toThrow(`there is no ${secret}`);
  expect(existsSync(secret)).toBe(false);
});

async function waitersFor(sql, atLeast) {
  const rows = await sql`select from pg_stat_activity where datname = current_database()
    and wait_event = 'advisory' and query_start <= now() - ${atLeast}::text::interval`;
  return rows.length;
}
