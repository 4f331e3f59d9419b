import type { StreamEvent } from "../api/contract.ts";
import type { Entry } from "../audit/entry.ts";
import type { Orm } from "../db/database.ts";
import { type KillTarget, killReason } from "../kills/kill.ts";
import { runsInScope } from "../kills/queries.ts";
import type { Policy, Principal } from "../policy/types.ts";

/** An event names this many runs at most, the latest. Older ones learn of it at their next request. */
const MOST_RUNS = 10_000;

type Runs = "all" | string[] | undefined;

/** The feed hands every stream the same entry, so its reach is looked up once for all of them. */
const reaches = new WeakMap<Entry, Promise<Map<string, string[]>>>();

/** Which of the agent's runs the target covers; undefined if it is none of the agent's business. */
async function runsOf(
  orm: Orm,
  policy: Policy,
  agent: string,
  entry: Entry,
  target: KillTarget,
): Promise<Runs> {
  if (target.scope === "all" || (target.scope === "agent" && target.target === agent)) return "all";
  if (target.scope === "tool")
    return policy.agents.get(agent)?.tools.has(target.target ?? "") ? [] : undefined;
  const reach = reaches.get(entry) ?? runsInScope(orm, target, MOST_RUNS);
  reaches.set(entry, reach);
  return (await reach).get(agent);
}

function spentScope({ agent, data: { kind, subject } }: Entry & { type: "budget_stop" }): KillTarget {
  if (kind === "perDay") return { scope: "all" };
  return kind === "run" ? { scope: "run", target: subject, agent } : { scope: "user", target: subject };
}

/** What this listener is told of an entry, if anything. An agent hears only of its own runs. */
export async function eventFor(
  orm: Orm,
  policy: Policy,
  listener: Principal,
  entry: Entry,
): Promise<StreamEvent | undefined> {
  const { id = "", agent = "", run_id = "" } = entry;
  const operator = listener.role === "operator";
  if (entry.type === "kill" || entry.type === "resume") {
    const { scope, target, reason } = entry.data;
    const runs = operator ? undefined : await runsOf(orm, policy, listener.name, entry, entry.data);
    if (!operator && !runs) return undefined;
    const kill = { id, scope, target, reason };
    if (entry.type === "resume") return { type: "resume", ...kill };
    // An agent hears what a denied call would tell it: who halted what, and why.
    const by = { id: entry.actor, name: entry.data.name };
    const told = operator ? reason : killReason({ ...kill, by, at: Date.parse(entry.at), cancelledSoFar: 0 });
    return { type: "kill", ...kill, reason: told, runs };
  }
  if (!operator && agent !== listener.name) return undefined;
  if (entry.type === "budget_stop") {
    const runs = operator ? undefined : await runsOf(orm, policy, agent, entry, spentScope(entry));
    return { type: "budget", agent, reason: entry.data.reason, runs };
  }
  const { data } = entry;
  if (!("status" in data) || (entry.type === "decision" && data.status !== "pending")) return undefined;
  if (entry.type === "reminder" || entry.type === "claim" || entry.type === "result") return undefined;
  return {
    type: "review",
    id,
    agent,
    run_id,
    call_id: data.call_id,
    status: data.status,
    reason: data.reason,
  };
}
