import { sql } from "drizzle-orm";
import { type Orm, rowsOf } from "../db/database.ts";
import { applyMigrations, lockMigrations, tablesAt, versionOf } from "../db/migrate.ts";
import { allowPauses } from "../db/time-limits.ts";
import { Refusal } from "../errors.ts";
import type { Dump } from "./dump.ts";

/** The rows stay text on their way, so that no number is rounded. */
async function insert(tx: Orm, tables: string[], lines: string[]): Promise<void> {
  const rowsByTable = new Map(tables.map((table): [string, string[]] => [table, []]));
  for (const line of lines) {
    const tab = line.indexOf("\t");
    const rows = rowsByTable.get(line.slice(0, tab));
    if (!rows)
      throw new Refusal("invalid", "The backup has a row that belongs to none of Countersign's tables.");
    rows.push(line.slice(tab + 1));
  }
  for (const [name, rows] of rowsByTable) {
    if (rows.length === 0) continue;
    const table = sql.identifier(name);
    await tx.execute(
      sql`insert into ${table} select * from json_populate_recordset(null::${table}, ${`[${rows.join(",")}]`}::text::json)`,
    );
  }
}

async function advanceSequences(tx: Orm, tables: string[]): Promise<void> {
  const serials = await rowsOf<{ table: string; column: string }>(
    tx,
    sql`select table_name::text as table, column_name::text as column from information_schema.columns
        where table_schema = current_schema() and table_name in ${tables} and column_default like 'nextval(%'`,
  );
  for (const { table, column } of serials) {
    await tx.execute(
      sql`select setval(pg_get_serial_sequence(${table}, ${column}), max(${sql.identifier(column)})) from ${sql.identifier(table)}`,
    );
  }
}

/**
 * Fills an empty database, wholly or not at all, and gives the number of rows. The rows go into the tables of
 * their own version and are migrated from there. A replica that starts meanwhile waits for the lock.
 */
export function load(orm: Orm, { version, lines }: Dump): Promise<number> {
  const tables = tablesAt(version);
  return orm.transaction(async (tx) => {
    await allowPauses(tx);
    await lockMigrations(tx);
    if ((await versionOf(tx)) > 0) {
      throw new Refusal(
        "conflict",
        "The target already has Countersign's tables, and nothing was changed. Use a new database or data directory, before any `countersign serve` has run on it.",
      );
    }
    await applyMigrations(tx, version);
    let count = 0;
    for await (const batch of lines) {
      await insert(tx, tables, batch);
      count += batch.length;
    }
    await advanceSequences(tx, tables);
    for (const table of tables) await tx.execute(sql`analyze ${sql.identifier(table)}`);
    await applyMigrations(tx);
    return count;
  });
}
