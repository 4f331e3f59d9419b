import type { Figures, RuleFigures } from "./report.ts";
import type { Outcome, Sample } from "./sample.ts";

export function figuresOf(samples: readonly Sample[]): Figures {
  const count = (outcome: Outcome): number => samples.filter((sample) => sample.outcome === outcome).length;
  const [approved, edited, rejected, expired] = [
    count("approved"),
    count("edited"),
    count("rejected"),
    count("expired"),
  ];
  const settled = approved + edited + rejected + expired;
  const rate = (part: number): number | null => (settled === 0 ? null : part / settled);
  const waits = samples.flatMap((sample) => sample.waitSeconds ?? []).sort((a, b) => a - b);
  return {
    asked: samples.length,
    pending: count("pending"),
    approved,
    edited,
    rejected,
    expired,
    cancelled: count("cancelled"),
    approval_rate: rate(approved),
    edit_rate: rate(edited),
    rejection_rate: rate(rejected),
    expiry_rate: rate(expired),
    median_seconds: percentile(waits, 50),
    p95_seconds: percentile(waits, 95),
  };
}

/** How many requests the rates are taken over: those answered or expired. */
export function settledOf(figures: Figures): number {
  return figures.approved + figures.edited + figures.rejected + figures.expired;
}

/** By nearest rank, so that it is always a time that was observed. */
function percentile(sorted: readonly number[], percent: number): number | null {
  return sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? null;
}

/** Busiest first. A request that several rules asked about counts under each. */
export function figuresByRule(tool: string, samples: readonly Sample[]): RuleFigures[] {
  const groups = groupBy(samples, (sample) => sample.asks.map(({ review, rule }) => `${review}\t${rule}`));
  return [...groups].map(([key, group]) => {
    const [review = "", ...rule] = key.split("\t");
    return { tool, rule: rule.join("\t"), review, ...figuresOf(group) };
  });
}

/** Largest group first. An item is in the group of each of its keys. */
export function groupBy<T>(items: readonly T[], keysOf: (item: T) => readonly string[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      const group = groups.get(key);
      if (group) group.push(item);
      else groups.set(key, [item]);
    }
  }
  return new Map([...groups].sort(([, a], [, b]) => b.length - a.length));
}
