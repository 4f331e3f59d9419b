import { sql } from "drizzle-orm";
import { type Orm, rowsOf } from "../database.ts";

/**
 * The work of the background processes that an embedded Postgres lacks. Without it the write-ahead log and dead
 * rows grow without end, and queries are planned for empty tables. The thresholds are autovacuum's in kind.
 */
export async function keepUp(orm: Orm): Promise<{ tended: string[] }> {
  const tables = await rowsOf<{ name: string; bloated: boolean }>(
    orm,
    sql`select name, bloated from (
          select relname::text as name,
                 n_dead_tup > 500 + n_live_tup / 5 as bloated,
                 n_mod_since_analyze > 500 + n_live_tup / 5 as changed
          from pg_stat_user_tables where schemaname = current_schema()
        ) as tables where bloated or changed`,
  );
  for (const { name, bloated } of tables) {
    await orm.execute(sql`${bloated ? sql`vacuum analyze` : sql`analyze`} ${sql.identifier(name)}`);
  }
  await orm.execute(sql`checkpoint`);
  return { tended: tables.map((table) => table.name) };
}
