import { SYSTEM } from "../audit/entry.ts";
import type { Books } from "../ledger/books.ts";
import type { Agent, Allowance, Policy } from "../policy/types.ts";
import type { Lineage } from "../runs/lineage.ts";
import { runSubject } from "../runs/run.ts";
import { addAmounts, elapsedMs, unpaused, whySpent } from "./allowance.ts";
import { type Meter, meterId } from "./meter.ts";
import { windowOf } from "./windows.ts";

export const OUT_OF_BUDGET = "I couldn't finish; a person will follow up.";

/** What the model is told when a step or a call is denied for `spent`. */
export function budgetReason(spent: string): string {
  return `${spent}. Tell the user: "${OUT_OF_BUDGET}"`;
}

type Budget = { meter: Meter; allowance: Allowance };

function meterOf(books: Books, kind: Meter["kind"], agent: string, subject?: string, day?: string): Meter {
  const id = meterId(kind, agent, subject, day);
  return books.get("meters", id) ?? { id, kind, agent, subject, startedAt: books.now, used: {} };
}

/** The meter of the topmost of the agent's own runs in the lineage. */
export function runMeter(books: Books, { run, chain }: Lineage): Meter {
  const root = chain.findLast((ancestor) => ancestor.agent === run.agent) ?? run;
  return meterOf(books, "run", run.agent, root.runId);
}

function budgetsOf(books: Books, policy: Policy, agent: Agent, lineage: Lineage): Budget[] {
  const { run, userPerDay, perDay } = agent.budget;
  const budgets: Budget[] = run ? [{ meter: runMeter(books, lineage), allowance: run }] : [];
  if (!userPerDay && !perDay) return budgets;
  const day = windowOf(policy.timeZone, "day", books.now);
  if (userPerDay && lineage.user !== undefined) {
    budgets.push({
      meter: meterOf(books, "userPerDay", agent.name, lineage.user, day),
      allowance: userPerDay,
    });
  }
  if (perDay)
    budgets.push({ meter: meterOf(books, "perDay", agent.name, undefined, day), allowance: perDay });
  return budgets;
}

/** Why one of the run's budgets is spent, without touching any. */
export function spentBudget(
  books: Books,
  policy: Policy,
  agent: Agent,
  lineage: Lineage,
): string | undefined {
  const reasons = budgetsOf(books, policy, agent, lineage).map(
    ({ meter, allowance }) => meter.stop && whySpent(meter, allowance, books.now),
  );
  return reasons.find((reason) => reason !== undefined);
}

function stop(books: Books, meter: Meter, reason: string, lineage: Lineage): Meter {
  const { id, kind, subject } = meter;
  const stopped = { ...meter, stop: { seq: books.nextSeq, reason }, pausedAt: meter.pausedAt ?? books.now };
  const data = { meter: id, kind, subject, reason };
  books.record({ ...runSubject(lineage), type: "budget_stop", actor: SYSTEM.id, data }, true);
  return stopped;
}

/**
 * Charges every budget that the run draws on, and says why one is spent. A model step has already run, so it
 * is charged even then, and to the run's meter even where the run has no budget. A refused call is not.
 */
export function spend(
  books: Books,
  policy: Policy,
  agent: Agent,
  lineage: Lineage,
  amounts: Allowance,
): string | undefined {
  const budgets = budgetsOf(books, policy, agent, lineage);
  if (amounts.steps && !agent.budget.run) budgets.push({ meter: runMeter(books, lineage), allowance: {} });
  if (budgets.length === 0) return undefined;
  const charged = amounts.steps || !spentBudget(books, policy, agent, lineage) ? amounts : {};

  let spent: string | undefined;
  for (const { meter: before, allowance } of budgets) {
    let meter = { ...unpaused(before, books.now), used: addAmounts(before.used, charged) };
    const reason = whySpent(meter, allowance, books.now);
    // With no reason left, the policy has been given a larger budget since the stop.
    if (!reason) meter = unpaused({ ...meter, stop: undefined }, books.now);
    else if (!meter.stop && agent.mode === "enforce") meter = stop(books, meter, reason, lineage);
    books.put("meters", meter.id, meter);
    spent ??= reason;
  }
  return spent;
}

/** Counts a request in or out of those that keep a run's clock still. */
export function countWaiting(books: Books, id: string, change: number): void {
  const meter = books.need("meters", id);
  if (!meter) return;
  books.put("meters", id, {
    ...meter,
    waiting: (meter.waiting ?? 0) + change,
    pausedAt: meter.pausedAt ?? books.now,
  });
}

/** A run that has just been given a parent brings its usage, its time and its grants to its new root. */
export function carryUsageOver(books: Books, lineage: Lineage): void {
  const root = runMeter(books, lineage);
  const own = meterOf(books, "run", lineage.run.agent, lineage.run.runId);
  if (own.id === root.id || Object.keys(own.used).length === 0) return;
  // The two ran side by side, so the longer time counts and not the sum.
  const longerBy = Math.max(0, elapsedMs(own, books.now) - elapsedMs(root, books.now));
  books.put("meters", root.id, {
    ...root,
    startedAt: root.startedAt - longerBy,
    used: addAmounts(root.used, own.used),
    granted: own.granted ? addAmounts(root.granted, own.granted) : root.granted,
  });
  books.put("meters", own.id, { ...own, used: {}, granted: undefined, stop: undefined });
}
