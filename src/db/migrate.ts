import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { sql } from "drizzle-orm";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import { Refusal } from "../errors.ts";
import { type Orm, rowsOf } from "./database.ts";
import { liftTimeLimits } from "./time-limits.ts";
import { briefly } from "./transaction.ts";

export const MIGRATION_LOCK = 1668507496;
const migrationsFolder = fileURLToPath(new URL("../../migrations", import.meta.url));

/** A database's version is the number of migrations that it has had. An empty one's is 0. */
export async function versionOf(orm: Orm): Promise<number> {
  const [table] = await rowsOf<{ name: string | null }>(
    orm,
    sql`select to_regclass('countersign_migrations')::text as name`,
  );
  if (!table?.name) return 0;
  const [applied] = await rowsOf<{ count: number }>(
    orm,
    sql`select count(*)::int from countersign_migrations`,
  );
  return applied?.count ?? 0;
}

/** The migrations that come after `version`. Refuses a version that this Countersign does not know. */
function migrationsAfter(version: number): MigrationMeta[] {
  const known = readMigrationFiles({ migrationsFolder });
  if (version > known.length) {
    throw new Refusal(
      "invalid",
      `This data was written by a newer Countersign: it has ${version} migrations and this version knows ${known.length}. Upgrade Countersign, or restore a backup from before the upgrade.`,
    );
  }
  return known.slice(version);
}

export async function pendingMigrations(orm: Orm): Promise<MigrationMeta[]> {
  return migrationsAfter(await versionOf(orm));
}

/** Countersign's own tables at a version, from the snapshot that drizzle-kit writes with each migration. */
export function tablesAt(version: number): string[] {
  migrationsAfter(version);
  const snapshot = join(migrationsFolder, "meta", `${String(version - 1).padStart(4, "0")}_snapshot.json`);
  const { tables } = JSON.parse(readFileSync(snapshot, "utf8")) as {
    tables: Record<string, { name: string }>;
  };
  return Object.values(tables).map(({ name }) => name);
}

/** Waits for whoever else is migrating, and lifts the server's own time limits until the transaction ends. */
export async function lockMigrations(tx: Orm): Promise<void> {
  await liftTimeLimits(tx);
  await tx.execute(sql`select pg_advisory_xact_lock(${MIGRATION_LOCK}::bigint)`);
  await tx.execute(
    sql`create table if not exists countersign_migrations (hash text primary key, applied_at timestamptz not null default now())`,
  );
}

/** Under `lockMigrations`. Applies all that are pending, or the first `count`. */
export async function applyMigrations(tx: Orm, count?: number): Promise<void> {
  for (const migration of (await pendingMigrations(tx)).slice(0, count)) {
    for (const statement of migration.sql) await tx.execute(sql.raw(statement));
    await tx.execute(sql`insert into countersign_migrations (hash) values (${migration.hash})`);
  }
}

/**
 * Drizzle's own migrator takes no lock, and needs the right to create tables even when it has nothing to do.
 * This one is safe when replicas start together, and lets a role without that right start.
 */
export async function migrate(orm: Orm): Promise<void> {
  if ((await pendingMigrations(orm)).length === 0) return;
  await briefly(orm, async (tx) => {
    await lockMigrations(tx);
    await applyMigrations(tx);
  });
}
