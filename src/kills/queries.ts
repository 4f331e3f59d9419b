import { eq, ne, type SQL, sql } from "drizzle-orm";
import type { Call } from "../approvals/call.ts";
import { getCalls } from "../approvals/queries.ts";
import { type Orm, rowsOf } from "../db/database.ts";
import { kills } from "../ledger/schema.ts";
import { namesRun } from "../runs/queries.ts";
import type { Kill, KillTarget } from "./kill.ts";

async function killsWhere(orm: Orm, condition: SQL): Promise<Kill[]> {
  const rows = await orm.select({ doc: kills.doc }).from(kills).where(condition);
  return rows.map((row) => JSON.parse(row.doc) as Kill).sort((a, b) => a.at - b.at);
}

/** Oldest first. */
export function activeKills(orm: Orm): Promise<Kill[]> {
  return killsWhere(orm, ne(kills.state, "resumed"));
}

export function killsStillCancelling(orm: Orm): Promise<Kill[]> {
  return killsWhere(orm, eq(kills.state, "cancelling"));
}

/** Gone once it has been resumed and its target halted anew. */
export async function getKill(orm: Orm, id: string): Promise<Kill | undefined> {
  return (await killsWhere(orm, eq(kills.id, id)))[0];
}

/** The runs at which a kill's reach starts. An agent's own are left out: its calls carry its name. */
function roots({ scope, target = "", agent }: KillTarget): SQL {
  if (scope === "run")
    return sql`${namesRun(sql`key`, target, agent)} or ${namesRun(sql`parent`, target, agent)}`;
  return scope === "user" ? sql`user_id = ${target}` : sql`parent_agent = ${target}`;
}

// OFFSET 0 keeps each step an index look-up, whatever the planner believes the size of the tree to be.
function runsReached(target: KillTarget): SQL {
  return sql`with recursive reached as (
    select key, no, call_prefix from runs where ${roots(target)}
    union select child.* from reached, lateral (
      select key, no, call_prefix from runs where parent = reached.key offset 0) child)`;
}

/** The ids of the latest calls in a kill's scope that meet `condition`, latest first. */
async function callsInScope(
  orm: Orm,
  target: KillTarget,
  condition: SQL,
  limit: number | null,
): Promise<string[]> {
  const latest = sql`order by created_at desc limit ${limit}`;
  const direct = (filter: SQL): SQL =>
    sql`(select key, created_at from calls where ${condition} and ${filter} ${latest})`;
  const ids = async (query: SQL): Promise<string[]> =>
    (await rowsOf<{ key: string }>(orm, query)).map((row) => row.key);
  if (target.scope === "all") return ids(direct(sql`true`));
  if (target.scope === "tool") return ids(direct(sql`tool = ${target.target}`));
  return ids(sql`${runsReached(target)}
    select own.key, created_at from reached, lateral (
      select key, status, due_at, created_at from calls where run_no = reached.no and key
      between (call_prefix || '-0000-000000000000')::uuid and (call_prefix || '-ffff-ffffffffffff')::uuid offset 0) own
    where ${condition}
    ${target.scope === "agent" ? sql`union ${direct(sql`agent = ${target.target}`)}` : sql``} ${latest}`);
}

/** The ids of the pending requests and unclaimed approvals in scope. */
export function openCalls(orm: Orm, target: KillTarget): Promise<string[]> {
  return callsInScope(orm, target, sql`due_at is not null`, null);
}

/** Calls in scope that were claimed and have reported no result, latest first: they may still be running. */
export async function unreportedCalls(orm: Orm, target: KillTarget, limit: number): Promise<Call[]> {
  const calls = await getCalls(orm, await callsInScope(orm, target, sql`status = 'claimed'`, limit));
  return calls.sort((a, b) => b.createdAt - a.createdAt);
}

/** The ids of the latest runs that a kill of a run, a user or another agent reaches, by agent. */
export async function runsInScope(
  orm: Orm,
  target: KillTarget,
  limit: number,
): Promise<Map<string, string[]>> {
  const query = sql`${runsReached(target)} select key from reached order by no desc limit ${limit}`;
  const byAgent = new Map<string, string[]>();
  for (const { key } of await rowsOf<{ key: string }>(orm, query)) {
    const [runId = "", agent = ""] = key.split("\t");
    const ids = byAgent.get(agent) ?? [];
    ids.push(runId);
    byAgent.set(agent, ids);
  }
  return byAgent;
}

/** Whether any run is, descends from or belongs to the target of a `run` or `user` kill. */
export async function reachesAnyRun(orm: Orm, target: KillTarget): Promise<boolean> {
  return (
    (await rowsOf(orm, sql`select from (select from runs where ${roots(target)} offset 0) found limit 1`))
      .length > 0
  );
}
