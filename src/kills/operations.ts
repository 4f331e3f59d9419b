import { randomUUID } from "node:crypto";
import { id as idSchema } from "../api/contract.ts";
import type { Call } from "../approvals/call.ts";
import type { Actor } from "../audit/entry.ts";
import { Refusal } from "../errors.ts";
import { nearMatches } from "../policy/near.ts";
import { activeRuns, findRuns } from "../runs/queries.ts";
import { storableId } from "../secrets/storable-id.ts";
import { storableText } from "../secrets/storable-text.ts";
import type { Core } from "../service/core.ts";
import { type Change, halt, lift, needsSweep } from "./halt.ts";
import { type Kill, type KillTarget, killKey } from "./kill.ts";
import { getKill, reachesAnyRun, unreportedCalls } from "./queries.ts";
import { beginSweep, sweep } from "./sweep.ts";

const UNREPORTED_SHOWN = 50;
/** Before a resume. An agent that keeps linking runs into the scope must not hold on-call off for ever. */
const MOST_SWEEPS = 5;

export interface KillOrder extends KillTarget {
  reason: string;
  by: Actor;
  /** Names the request, so that a replay of it does nothing. */
  once?: string;
  /** Refuses a target that matches nothing, instead of halting it for when it appears. */
  mustMatch?: boolean;
}

export type KillResult = Change & { matched: boolean; near: string[]; cancelled: number; unreported: Call[] };

async function targetOf(core: Core, { scope, target, agent }: KillTarget): Promise<KillTarget> {
  if (agent !== undefined && (scope !== "run" || !core.policy().agents.has(agent))) {
    throw new Refusal("invalid", "agent goes with the scope run, and has to be an agent in the policy.");
  }
  if (scope === "all") {
    if (target !== undefined) throw new Refusal("invalid", "The scope all takes no target.");
    return { scope };
  }
  const parsed = idSchema.safeParse(target);
  if (!parsed.success)
    throw new Refusal("invalid", `Name the ${scope} to halt, in one line of at most 256 characters.`);
  return { scope, target: await storableId(core.keyring, parsed.data), agent };
}

/** Null where the target is known; otherwise what may have been meant. */
async function unknownTarget(core: Core, kill: KillTarget): Promise<string[] | null> {
  const { scope, target = "" } = kill;
  if (scope === "all") return null;
  if (scope === "agent" || scope === "tool") {
    const known = scope === "agent" ? core.policy().agents : core.policy().tools;
    return known.has(target) ? null : nearMatches(target, known.keys());
  }
  if (await reachesAnyRun(core.db.orm, kill)) return null;
  const recent = await activeRuns(core.db.orm, 500);
  return nearMatches(
    target,
    new Set(recent.flatMap((run) => (scope === "run" ? run.runId : (run.user ?? [])))),
  );
}

/** Hashed, since a request's name may be made from what someone typed. */
function receiptFor(core: Core, once: string | undefined): string | undefined {
  return once && core.keyring.hash(once);
}

export function noMatch({ scope, target }: KillTarget, near: string[]): string {
  return `No ${scope} is known as ${target}.${near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : ""}`;
}

/** The caller has checked that this is an operator or someone on call. */
export async function kill(core: Core, order: KillOrder): Promise<KillResult> {
  const target = await targetOf(core, order);
  const [near, runs] = await Promise.all([
    unknownTarget(core, target),
    target.scope === "run" ? findRuns(core.db.orm, target.target ?? "", target.agent) : [],
  ]);
  if (near && order.mustMatch)
    throw new Refusal("not_found", `Nothing was halted. ${noMatch(target, near)}`, { near });

  const run = runs.length === 1 && runs[0] ? { agent: runs[0].agent, no: runs[0].no } : undefined;
  const reason = (await storableText(core.guard(), order.reason)).trim() || "no reason given";
  const wanted = { ...target, id: randomUUID(), run, reason, by: order.by };
  const once = receiptFor(core, order.once);
  const change = await core.ledger.submit({
    lane: "urgent",
    apply: (books) => halt(books, wanted, once),
  });

  const [swept, unreported] = await Promise.all([
    beginSweep(core, change.kill),
    unreportedCalls(core.db.orm, target, UNREPORTED_SHOWN),
  ]).catch((err: unknown): [Kill, Call[]] => {
    // The kill is in force, and on-call has to hear that.
    core.log.warn({ err, kill: change.kill.id }, "the timers will cancel this kill's requests");
    return [change.kill, []];
  });
  return {
    ...change,
    kill: swept,
    matched: !near,
    near: near ?? [],
    cancelled: swept.cancelledSoFar,
    unreported,
  };
}

export async function resume(
  core: Core,
  { id, by, once }: { id: string; by: Actor; once?: string },
): Promise<Change> {
  const receipt = receiptFor(core, once);
  // What a kill found waiting stays cancelled, even if it is lifted before the timers got to everything.
  for (let sweeps = 1; ; sweeps += 1) {
    const stored = await getKill(core.db.orm, id);
    if (!stored) throw new Refusal("not_found", "No such kill is in force.");
    await sweep(core, stored);
    const change = await core.ledger.submit({
      lane: "urgent",
      apply(books) {
        const widenedSince = needsSweep(books.need("kills", killKey(stored)) ?? stored);
        return widenedSince && sweeps < MOST_SWEEPS ? undefined : lift(books, stored, by, receipt);
      },
    });
    if (change) return change;
  }
}
