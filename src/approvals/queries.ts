import { and, eq, inArray, lte, type SQL, sql } from "drizzle-orm";
import { type Orm, rowsOf } from "../db/database.ts";
import { Refusal } from "../errors.ts";
import { calls, callText } from "../ledger/schema.ts";
import type { Call } from "./call.ts";
import { parseCall } from "./decided.ts";

export function isCallId(id: string): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(id);
}

export function noSuchCall(): Refusal {
  return new Refusal("not_found", "There is no decision with this id.");
}

type Row = { text: string | null };

/** A call that has lost its entry is left out, so that it cannot hide the others from on-call. */
function parsed(rows: Row[]): Call[] {
  return rows.flatMap(({ text }) => (text === null ? [] : parseCall(text)));
}

export async function getCalls(orm: Orm, ids: readonly string[]): Promise<Call[]> {
  return parsed(
    await orm
      .select({ text: callText })
      .from(calls)
      .where(inArray(calls.key, ids.filter(isCallId))),
  );
}

export async function getCall(orm: Orm, id: string): Promise<Call | undefined> {
  return (await getCalls(orm, [id]))[0];
}

function sentTo(reviews: readonly string[] | undefined): SQL | undefined {
  return reviews && sql`string_to_array(reviews, E'\\t') && string_to_array(${reviews.join("\t")}, E'\\t')`;
}

export interface CallQuery {
  status: "pending" | "claimed";
  /** Only calls that one of these reviews may answer. */
  reviews?: readonly string[];
  agent?: string;
  /** The id of the last call of the page before. */
  after?: string;
  limit: number;
}

/** Oldest first. */
export async function listCalls(
  orm: Orm,
  { status, reviews, agent, after, limit }: CallQuery,
): Promise<Call[]> {
  const last = after === undefined ? undefined : await getCall(orm, after);
  if (after !== undefined && !last) throw noSuchCall();
  const later =
    last && sql`created_at >= ${last.createdAt} and (created_at > ${last.createdAt} or key > ${last.id})`;
  const listed = and(
    eq(calls.status, status),
    sentTo(reviews),
    agent ? eq(calls.agent, agent) : undefined,
    later,
  );
  // First in the index's own order: with outdated statistics, the planner would sort every call to break the ties.
  const rows = await rowsOf<Row>(
    orm,
    sql`select ${callText} as text from (
          select key, created_at, decision_seq, doc from calls where ${listed}
          order by created_at fetch first (${limit}::int) rows with ties
        ) as first order by created_at, key limit ${limit}`,
  );
  return parsed(rows);
}

export async function countPending(
  orm: Orm,
  reviews?: readonly string[],
): Promise<{ count: number; oldestAt: number | null }> {
  const [row] = await orm
    .select({ count: sql`count(*)`.mapWith(Number), oldestAt: sql`min(created_at)`.mapWith(Number) })
    .from(calls)
    .where(and(eq(calls.status, "pending"), sentTo(reviews)));
  return { count: row?.count ?? 0, oldestAt: row?.oldestAt ?? null };
}

export async function dueCalls(orm: Orm, now: number, limit: number): Promise<string[]> {
  const rows = await orm
    .select({ id: calls.key })
    .from(calls)
    .where(lte(calls.dueAt, now))
    .orderBy(calls.dueAt)
    .limit(limit);
  return rows.map((row) => row.id);
}
