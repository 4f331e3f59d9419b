import type { Allowance } from "../policy/types.ts";
import { type Amounts, formatMeasure, MEASURES, type Measure, type Meter } from "./meter.ts";

const OWNERS = { run: "This run's", userPerDay: "This user's daily", perDay: "This agent's daily" };
const NAMES = { steps: "step", usd: "cost", tokens: "token", calls: "tool call", seconds: "time" };

export function addAmounts(amounts: Amounts | undefined, more: Allowance | Amounts): Amounts {
  const sum = { ...amounts };
  for (const measure of MEASURES) {
    const amount = more[measure];
    if (amount !== undefined) sum[measure] = String(BigInt(sum[measure] ?? 0) + BigInt(amount));
  }
  return sum;
}

export function elapsedMs(meter: Meter, now: number): number {
  return (meter.pausedAt ?? now) - meter.startedAt - (meter.pausedMs ?? 0);
}

function usedOf(meter: Meter, measure: Measure, now: number): bigint {
  if (measure !== "seconds") return BigInt(meter.used[measure] ?? 0);
  return BigInt(Math.ceil(elapsedMs(meter, now) / 1000));
}

export type Overrun = { measure: Measure; used: bigint; allowed: bigint };

export function overruns(meter: Meter, allowance: Allowance, now: number): Overrun[] {
  const found: Overrun[] = [];
  for (const measure of MEASURES) {
    const limit = allowance[measure];
    if (limit === undefined) continue;
    const allowed = limit + BigInt(meter.granted?.[measure] ?? 0);
    const used = usedOf(meter, measure, now);
    if (used > allowed) found.push({ measure, used, allowed });
  }
  return found;
}

/** Why the budget is spent, or undefined while it is not. */
export function whySpent(meter: Meter, allowance: Allowance, now: number): string | undefined {
  const [over] = overruns(meter, allowance, now);
  if (!over) return undefined;
  const { measure, used, allowed } = over;
  return `${OWNERS[meter.kind]} budget is spent: ${formatMeasure(measure, used)} is over the ${NAMES[measure]} limit of ${formatMeasure(measure, allowed)}`;
}

/** The agent is back: its clock runs again, unless people still have something of its to answer. */
export function unpaused(meter: Meter, now: number): Meter {
  if (meter.pausedAt === undefined || meter.waiting || meter.stop) return meter;
  return { ...meter, pausedAt: undefined, pausedMs: (meter.pausedMs ?? 0) + now - meter.pausedAt };
}
