import { and, asc, gt, sql } from "drizzle-orm";
import type { Entry } from "../audit/entry.ts";
import type { Orm } from "../db/database.ts";
import { auditEntries } from "../ledger/schema.ts";

export const PAGE = 500;

/**
 * The next entries that someone may need to hear of: all changes to calls that people were asked about,
 * guard findings, kills, resumes, budget stops and grants. Entries commit in order, so none is passed over.
 */
export async function notableAfter(orm: Orm, seq: number): Promise<Entry[]> {
  const rows = await orm
    .select({ entry: auditEntries.entry })
    .from(auditEntries)
    .where(and(sql`notable`, gt(auditEntries.seq, seq)))
    .orderBy(asc(auditEntries.seq))
    .limit(PAGE);
  return rows.map((row) => JSON.parse(row.entry) as Entry);
}

export async function lastSeq(orm: Orm): Promise<number> {
  const [row] = await orm.select({ seq: sql`max(seq)`.mapWith(Number) }).from(auditEntries);
  return row?.seq ?? 0;
}
