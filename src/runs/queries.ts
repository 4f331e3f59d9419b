import { desc, inArray, type SQL, sql } from "drizzle-orm";
import type { Entry } from "../audit/entry.ts";
import { type Meter, meterId, toDollars } from "../budgets/meter.ts";
import type { Orm } from "../db/database.ts";
import { auditEntries, meters, runs } from "../ledger/schema.ts";
import { type Run, runKey } from "./run.ts";

/** How far back in the log a run still counts as active. */
const RECENT_ENTRIES = 5000;

export type ActiveRun = {
  agent: string;
  runId: string;
  user?: string;
  lastAt: number;
  steps: number;
  spentUsd: number;
};

/** Whether `column` holds the key of a run with this id, of `agent` or of any. */
export function namesRun(column: SQL, runId: string, agent?: string): SQL {
  if (agent !== undefined) return sql`${column} = ${runKey({ runId, agent })}`;
  return sql`(${column} > ${`${runId}\t`} and ${column} < ${`${runId}\n`})`;
}

export async function findRuns(orm: Orm, runId: string, agent?: string): Promise<Run[]> {
  const rows = await orm
    .select({ doc: runs.doc })
    .from(runs)
    .where(namesRun(sql`key`, runId, agent));
  return rows.map((row) => JSON.parse(row.doc) as Run);
}

/** The runs most lately heard of, latest first. A sub-run's spend shows on its root. */
export async function activeRuns(orm: Orm, limit: number): Promise<ActiveRun[]> {
  const latest = sql`(
    select max(seq) from (select seq, run_no from audit_entries order by seq desc limit ${RECENT_ENTRIES}) recent
    where run_no is not null group by run_no order by 1 desc limit ${limit})`;
  const rows = await orm
    .select({ entry: auditEntries.entry })
    .from(auditEntries)
    .where(inArray(auditEntries.seq, latest))
    .orderBy(desc(auditEntries.seq));
  const entries = rows.map((row) => JSON.parse(row.entry) as Entry & { agent: string; run_id: string });
  const meterOf = (entry: (typeof entries)[number]): string => meterId("run", entry.agent, entry.run_id);
  const stored = await orm
    .select()
    .from(meters)
    .where(inArray(meters.key, entries.map(meterOf)));
  const usage = new Map(stored.map(({ key, doc }) => [key, (JSON.parse(doc) as Meter).used]));
  return entries.map((entry) => ({
    agent: entry.agent,
    runId: entry.run_id,
    user: entry.user,
    lastAt: Date.parse(entry.at),
    steps: Number(usage.get(meterOf(entry))?.steps ?? 0),
    spentUsd: toDollars(usage.get(meterOf(entry))?.usd),
  }));
}
