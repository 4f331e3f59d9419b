import { and, asc, desc, gt, inArray, sql } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { auditEntries } from "../ledger/schema.ts";
import { findRuns } from "../runs/queries.ts";
import type { Entry } from "./entry.ts";

export interface EntryQuery {
  runId?: string;
  /** With `runId`: only this agent's run of that id. */
  agent?: string;
  after?: number;
  limit: number;
  newestFirst?: boolean;
}

export async function listEntries(orm: Orm, query: EntryQuery): Promise<(Entry & { hash: string })[]> {
  const runs = query.runId === undefined ? undefined : await findRuns(orm, query.runId, query.agent);
  // Sorted outside the filter, or the planner may walk the whole log in order to save itself the sort.
  const matching = orm
    .select({ seq: auditEntries.seq })
    .from(auditEntries)
    .where(inArray(auditEntries.runNo, runs?.map((run) => run.no) ?? []));
  const order = query.newestFirst ? desc : asc;
  const rows = await orm
    .select({ entry: auditEntries.entry, hash: auditEntries.hash })
    .from(auditEntries)
    .where(and(gt(auditEntries.seq, query.after ?? 0), runs && sql`seq = any(array(${matching.getSQL()}))`))
    .orderBy(order(auditEntries.seq))
    .limit(query.limit);
  return rows.map(({ entry, hash }) => ({ ...(JSON.parse(entry) as Entry), hash }));
}
