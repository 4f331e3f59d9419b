import { and, desc, gte, inArray, isNull, ne, sql } from "drizzle-orm";
import type { Call } from "../approvals/call.ts";
import type { Entry } from "../audit/entry.ts";
import type { Orm } from "../db/database.ts";
import { auditEntries, calls } from "../ledger/schema.ts";
import type { Ask } from "../policy/types.ts";
import type { Volume } from "./report.ts";
import { type Sample, sampleOf } from "./sample.ts";
import { DAY_MS } from "./since.ts";

/** Small enough that parsing a page does not hold up decisions. */
const PAGE = 500;

/** Calls that nobody was asked about are counted only in runs begun at most this long before the period. */
const LONGEST_RUN_MS = 30 * DAY_MS;

export interface SampleQuery {
  since: number;
  limit: number;
  /** Leaves out those that still wait, which tell nothing of how people answer. */
  endedOnly?: boolean;
}

/** The newest requests that people were asked about, read along the `calls_asked` index. */
export async function askedSamples(orm: Orm, { since, limit, endedOnly }: SampleQuery): Promise<Sample[]> {
  const samples: Sample[] = [];
  let last: { key: string; createdAt: number } | undefined;
  while (samples.length < limit) {
    const size = Math.min(PAGE, limit - samples.length);
    const rows = await orm
      .select({ key: calls.key, createdAt: calls.createdAt, doc: sql<string>`doc` })
      .from(calls)
      .where(
        and(
          sql`reviews is not null`,
          gte(calls.createdAt, since),
          endedOnly ? ne(calls.status, "pending") : undefined,
          last && sql`(created_at, key) < (${last.createdAt}::bigint, ${last.key}::uuid)`,
        ),
      )
      .orderBy(desc(calls.createdAt), desc(calls.key))
      .limit(size);
    const page = rows.map((row) => JSON.parse(row.doc) as Call);
    const firstAsks = await asksBeforeEdits(orm, page);
    samples.push(...page.map((call) => sampleOf(call, firstAsks.get(call.id))));
    last = rows.at(-1);
    if (rows.length < size) break;
  }
  return samples;
}

async function asksBeforeEdits(
  orm: Orm,
  page: Call[],
): Promise<Map<string | undefined, readonly Ask[] | undefined>> {
  const edited = page.filter((call) => call.approval?.edits);
  if (edited.length === 0) return new Map();
  const runs = edited.map((call) => call.runNo);
  const rows = await orm
    .select({ entry: auditEntries.entry })
    .from(auditEntries)
    .where(and(inArray(auditEntries.runNo, runs), sql`notable and entry like '%"type":"decision"%'`));
  const entries = rows.map((row) => JSON.parse(row.entry) as Entry);
  return new Map(
    entries.flatMap((entry) => (entry.type === "decision" ? [[entry.id, entry.data.asks]] : [])),
  );
}

/** By tool, the calls that the policy settled alone. They have no index by time, but a key begins with one. */
export async function unaskedVolumes(orm: Orm, since: number, tools: readonly string[]): Promise<Volume[]> {
  const firstKey = Math.floor(Math.max(since - LONGEST_RUN_MS, 0))
    .toString(16)
    .padStart(12, "0")
    .padEnd(32, "0");
  // A model can make up any number of tool names, so those that the policy lacks share one row.
  const tool = sql<string>`case when ${inArray(calls.tool, [...tools])} then tool else '(unknown)' end`;
  return orm
    .select({
      tool,
      allowed: sql`count(*) filter (where status <> 'denied')`.mapWith(Number),
      denied: sql`count(*) filter (where status = 'denied')`.mapWith(Number),
    })
    .from(calls)
    .where(and(sql`key >= ${firstKey}::uuid`, gte(calls.createdAt, since), isNull(calls.reviews)))
    .groupBy(sql`1`);
}
