import { carryUsageOver } from "../budgets/usage.ts";
import { Refusal } from "../errors.ts";
import { inheritedKill, widen } from "../kills/halt.ts";
import type { Books } from "../ledger/books.ts";
import { callPrefixOf, type Run, type RunRef, runKey, runSubject } from "./run.ts";

const MAX_ANCESTORS = 64;

/** What a request says about its run. */
export type RunClaim = RunRef & { user: string | undefined; parent: RunRef | undefined };

export interface Lineage {
  run: Run;
  /** The run, then its ancestors. The last may be a parent that has not been seen itself. */
  chain: (RunRef & { user?: string })[];
  /** The run's own user, or the nearest ancestor's. */
  user: string | undefined;
}

export function lineageOf(books: Books, run: Run): Lineage {
  const chain: Lineage["chain"] = [run];
  let user = run.user;
  // Later links can make a chain too long. It is then cut, not refused, since its calls still have to be ended;
  // `joinRun` refuses the run, so none of them is claimed.
  for (let parent = run.parent; parent && chain.length <= MAX_ANCESTORS + 1; ) {
    const stored = books.need("runs", runKey(parent));
    chain.push(stored ?? parent);
    user ??= stored?.user;
    parent = stored?.parent;
  }
  return { run, chain, user };
}

/** The run's user as known now. A run can be given one, or a parent with one, after it has made calls. */
export function userOfRun(books: Books, ref: RunRef): string | undefined {
  const run = books.need("runs", runKey(ref));
  return run && lineageOf(books, run).user;
}

function conflictIn(claim: RunClaim, stored: Run | undefined, { chain }: Lineage): string | undefined {
  if (claim.parent && stored?.parent && runKey(claim.parent) !== runKey(stored.parent)) {
    return `already has another parent, ${stored.parent.runId}`;
  }
  if (chain.slice(1).some((ancestor) => runKey(ancestor) === runKey(claim)))
    return "would be its own ancestor";
  if (chain.length > MAX_ANCESTORS + 1) return `has more than ${MAX_ANCESTORS} ancestors`;
  const user = claim.user ?? stored?.user;
  if (user !== undefined && chain.some((run) => run.user !== undefined && run.user !== user)) {
    return "belongs to another user, or its parent does";
  }
  return undefined;
}

/** The key of the receipt which says that a run had a sub-run before it was seen itself. */
function namedAsParent(run: RunRef): string {
  return `parent\t${runKey(run)}`;
}

/**
 * Finds the run, or makes it, and sets its user and parent if this is the first request to give them.
 * After making one (`run.no` is then `books.nextSeq`) the caller has to record an entry.
 */
export function joinRun(books: Books, claim: RunClaim): Lineage {
  const key = runKey(claim);
  const stored = books.get("runs", key);
  const parentKnown = !claim.parent || (stored?.parent && runKey(stored.parent) === runKey(claim.parent));
  if (stored && parentKnown && (claim.user === undefined || claim.user === stored.user)) {
    const lineage = lineageOf(books, stored);
    if (lineage.chain.length <= MAX_ANCESTORS + 1) return lineage;
  }

  const no = books.nextSeq;
  const base = stored ?? {
    agent: claim.agent,
    runId: claim.runId,
    no,
    callPrefix: callPrefixOf(books.now, no),
  };
  const linked = lineageOf(books, { ...base, parent: stored?.parent ?? claim.parent });
  const conflict = conflictIn(claim, stored, linked);
  if (conflict) throw new Refusal("conflict", `Run ${claim.runId} ${conflict}.`);

  const user = claim.user ?? linked.user;
  const run = { ...linked.run, user };
  const lineage = { run, chain: [run, ...linked.chain.slice(1)], user };
  books.put("runs", key, run);
  if (run.parent && !stored?.parent) {
    carryUsageOver(books, lineage);
    if (!books.get("runs", runKey(run.parent))) books.put("receipts", namedAsParent(run.parent), {});
  }
  const kill = inheritedKill(books, lineage);
  // A new run has no requests of its own, but sub-runs that named it before it was seen may.
  if (kill && (stored || books.get("receipts", namedAsParent(run)))) widen(books, kill);
  if (stored || run.parent) recordRun(books, lineage);
  return lineage;
}

export function recordRun(books: Books, lineage: Lineage): void {
  const data = { parent: lineage.run.parent };
  books.record({ ...runSubject(lineage), type: "run", actor: `agent:${lineage.run.agent}`, data });
}
