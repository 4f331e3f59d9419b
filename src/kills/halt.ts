import { type Actor, type EntryData, type Subject, SYSTEM } from "../audit/entry.ts";
import { addToCounter } from "../budgets/holds.ts";
import { Refusal } from "../errors.ts";
import type { Books } from "../ledger/books.ts";
import type { Agent } from "../policy/types.ts";
import type { Lineage } from "../runs/lineage.ts";
import { callKey, type Run, runKey } from "../runs/run.ts";
import { type Kill, type KillTarget, killKey } from "./kill.ts";

export type Change = { kill: Kill; already: boolean };

/** Counters of the kills in force. Most scopes have none most of the time, which saves looking for each target. */
const IN_FORCE = {
  run: "kills\trun",
  agent: "kills\tagent",
  user: "kills\tuser",
  tool: "kills\ttool",
  all: "kills\tall",
};

function inForce(books: Books, target: KillTarget): Kill | undefined {
  if (!books.get("counters", IN_FORCE[target.scope])?.count) return undefined;
  const kill = books.get("kills", killKey(target));
  return kill?.resumed ? undefined : kill;
}

function userKill(books: Books, user: string | undefined): Kill | undefined {
  return user === undefined ? undefined : inForce(books, { scope: "user", target: user });
}

function killOfAny(books: Books, runs: Lineage["chain"]): Kill | undefined {
  for (const { agent, runId, user } of runs) {
    const kill =
      inForce(books, { scope: "run", target: runId }) ??
      inForce(books, { scope: "run", target: runId, agent }) ??
      inForce(books, { scope: "agent", target: agent }) ??
      userKill(books, user);
    if (kill) return kill;
  }
  return undefined;
}

/** The kill that covers this run or an ancestor, or else this tool. */
export function findKill(books: Books, { chain }: Lineage, tool?: string): Kill | undefined {
  return (
    killOfAny(books, chain) ??
    inForce(books, { scope: "all" }) ??
    (tool ? inForce(books, { scope: "tool", target: tool }) : undefined)
  );
}

/** A kill that reaches the run through what a request can add to it: its user or its parent. */
export function inheritedKill(books: Books, { run, chain }: Lineage): Kill | undefined {
  return userKill(books, run.user) ?? (run.parent && killOfAny(books, chain.slice(1)));
}

/** A run's kill is filed under that run where just one has its id, so that its timeline shows it. */
function about(kill: Kill): Subject {
  const { id, scope, target } = kill;
  if (scope === "run") return { id, agent: kill.run?.agent, run_id: target, run_no: kill.run?.no };
  return scope === "all" ? { id } : { id, [scope]: target };
}

function dataOf({ scope, target, agent, reason }: Kill, by: Actor): EntryData["kill"] {
  return { scope, target, agent, reason, name: by.name };
}

/** Refuses a request that was handled before, such as a signed Slack request sent again. */
function firstTime(books: Books, once: string | undefined): void {
  if (once === undefined) return;
  if (books.get("receipts", `once\t${once}`)) {
    throw new Refusal("conflict", "This request has already been handled.", { code: "replayed" });
  }
  books.put("receipts", `once\t${once}`, {});
}

function unchanged(books: Books, kill: Kill, attempted: "kill" | "resume", by: Actor): Change {
  const reason = attempted === "kill" ? "It was already halted" : "It was already resumed";
  const data = { attempted, code: "already", reason, name: by.name };
  books.record({ ...about(kill), type: "refusal", actor: by.id, data });
  return { kill, already: true };
}

export function halt(books: Books, order: Omit<Kill, "at" | "cancelledSoFar">, once?: string): Change {
  firstTime(books, once);
  const standing = inForce(books, order);
  if (standing) return unchanged(books, standing, "kill", order.by);
  const kill = { ...order, at: books.now, cancelledSoFar: 0 };
  addToCounter(books, IN_FORCE[kill.scope], 1);
  books.put("kills", killKey(kill), kill);
  books.record({ ...about(kill), type: "kill", actor: kill.by.id, data: dataOf(kill, kill.by) }, true);
  return { kill, already: false };
}

/** Runs that may have open requests have come into the kill's scope, so it has to be swept again. */
export function widen(books: Books, kill: Kill): void {
  books.put("kills", killKey(kill), { ...kill, cancelled: undefined, widened: (kill.widened ?? 0) + 1 });
}

export function needsSweep(kill: Kill): boolean {
  return kill.cancelled === undefined && !kill.resumed;
}

/** Ends a sweep of the scope that the kill had when it was `seen`. One widened since still needs another. */
export function complete(books: Books, seen: Kill): Kill {
  const kill = books.need("kills", killKey(seen));
  if (kill?.id !== seen.id) return seen;
  if (!needsSweep(kill)) return kill;
  const cancelled = kill.cancelledSoFar;
  const swept = {
    ...kill,
    cancelled: kill.widened === seen.widened ? cancelled : undefined,
    announced: true,
  };
  books.put("kills", killKey(kill), swept);
  const data = { ...dataOf(kill, kill.by), cancelled };
  books.record({ ...about(kill), type: "kill_complete", actor: SYSTEM.id, data }, !kill.announced);
  return swept;
}

export function lift(books: Books, seen: Kill, by: Actor, once?: string): Change {
  firstTime(books, once);
  const kill = books.need("kills", killKey(seen));
  if (kill?.id !== seen.id) return unchanged(books, seen, "resume", by);
  if (kill.resumed) return unchanged(books, kill, "resume", by);
  const lifted = { ...kill, resumed: { by, at: books.now } };
  addToCounter(books, IN_FORCE[kill.scope], -1);
  books.put("kills", killKey(kill), lifted);
  books.record({ ...about(kill), type: "resume", actor: by.id, data: dataOf(kill, by) }, true);
  return { kill: lifted, already: false };
}

/** Counts a denial against the run, and halts it at the breaker's number. */
export function tripBreaker(books: Books, { breaker }: Agent, run: Run): void {
  if (!breaker) return;
  const denials = [...(run.denials ?? []).filter((at) => at > books.now - breaker.withinMs), books.now];
  const tripped = denials.length >= breaker.denials;
  books.put("runs", runKey(run), { ...run, denials: tripped ? undefined : denials });
  if (!tripped) return;
  halt(books, {
    id: callKey(run, `breaker\t${books.nextSeq}`),
    scope: "run",
    target: run.runId,
    agent: run.agent,
    run: { agent: run.agent, no: run.no },
    reason: `${denials.length} of its calls were denied within ${breaker.withinMs / 1000} seconds`,
    by: SYSTEM,
  });
}
