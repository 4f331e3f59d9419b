import { fileURLToPath } from "node:url";
import { sql } from "drizzle-orm";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import { Refusal } from "../errors.ts";
import { type Orm, rowsOf } from "./database.ts";
import { briefly } from "./transaction.ts";

const MIGRATION_LOCK = 1668507496;
const migrationsFolder = fileURLToPath(new URL("../../migrations", import.meta.url));

/** The migrations that the database lacks. Refuses a database that has one which this version does not. */
export async function pendingMigrations(orm: Orm): Promise<MigrationMeta[]> {
  const known = readMigrationFiles({ migrationsFolder });
  const [table] = await rowsOf<{ name: string | null }>(
    orm,
    sql`select to_regclass('countersign_migrations')::text as name`,
  );
  if (!table?.name) return known;
  const [applied] = await rowsOf<{ count: number }>(
    orm,
    sql`select count(*)::int from countersign_migrations`,
  );
  const count = applied?.count ?? 0;
  if (count > known.length) {
    throw new Refusal(
      "invalid",
      `This database was written by a newer Countersign: it has ${count} migrations and this version knows ${known.length}. Upgrade Countersign, or restore a backup from before the upgrade.`,
    );
  }
  return known.slice(count);
}

/**
 * Drizzle's own migrator takes no lock, and needs the right to create tables even when it has nothing to do.
 * This one is safe when replicas start together, and lets a role without that right start.
 */
export async function migrate(orm: Orm): Promise<void> {
  if ((await pendingMigrations(orm)).length === 0) return;
  await briefly(orm, async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(${MIGRATION_LOCK}::bigint)`);
    await tx.execute(
      sql`create table if not exists countersign_migrations (hash text primary key, applied_at timestamptz not null default now())`,
    );
    for (const migration of await pendingMigrations(tx)) {
      for (const statement of migration.sql) await tx.execute(sql.raw(statement));
      await tx.execute(sql`insert into countersign_migrations (hash) values (${migration.hash})`);
    }
  });
}
