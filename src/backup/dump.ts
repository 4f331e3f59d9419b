import { sql } from "drizzle-orm";
import { type Orm, rowsOf } from "../db/database.ts";
import { tablesAt, versionOf } from "../db/migrate.ts";
import { allowPauses, liftTimeLimits } from "../db/time-limits.ts";
import { Refusal } from "../errors.ts";

/** A row can hold a whole request, so this bounds the memory that a copy takes. */
const ROWS_AT_ONCE = 200;

/** All of a database, to be read once. A line is a table's name, a tab, and one of its rows as JSON. */
export interface Dump {
  version: number;
  lines: AsyncIterable<string[]>;
}

async function* readTables(tx: Orm, tables: string[]): AsyncGenerator<string[]> {
  for (const table of tables) {
    await tx.execute(
      sql`declare dump no scroll cursor for select row_to_json(stored)::text as json from ${sql.identifier(table)} stored`,
    );
    for (;;) {
      const rows = await rowsOf<{ json: string }>(tx, sql.raw(`fetch ${ROWS_AT_ONCE} from dump`));
      if (rows.length === 0) break;
      yield rows.map(({ json }) => `${table}\t${json}`);
    }
    await tx.execute(sql`close dump`);
  }
}

/** Hands `use` the database as it stood at one moment, whatever replicas write meanwhile. */
export function withDump<T>(orm: Orm, use: (dump: Dump) => Promise<T>): Promise<T> {
  return orm.transaction(
    async (tx) => {
      await liftTimeLimits(tx);
      await allowPauses(tx);
      const version = await versionOf(tx);
      if (version === 0) throw new Refusal("not_found", "This database holds no Countersign data.");
      return use({ version, lines: readTables(tx, tablesAt(version)) });
    },
    { isolationLevel: "repeatable read", accessMode: "read only" },
  );
}
