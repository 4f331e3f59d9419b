import { sql } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { callText } from "../ledger/schema.ts";
import type { Entry } from "./entry.ts";
import { pagesOf, type Range } from "./export/pages.ts";

/**
 * Gives each call that is stored as one of these entries alone the entry's text, so that it outlives their removal.
 * A page at a time: a late result for one of the calls waits for its row while it holds the ledger's lock.
 */
export async function handOverToCalls(orm: Orm, range: Range): Promise<void> {
  for await (const page of pagesOf(orm, range, {})) {
    const entries = page.map(({ text }) => JSON.parse(text) as Entry);
    const ids = entries.flatMap(({ type, id }) => (type === "decision" ? id : []));
    await orm.execute(sql`update calls set doc = ${callText}
      where key = any (string_to_array(${ids.join(",")}, ',')::uuid[]) and doc is null`);
  }
}
