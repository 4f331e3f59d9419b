export const MEASURES = ["steps", "usd", "tokens", "calls", "seconds"] as const;
export type Measure = (typeof MEASURES)[number];

/** Whole numbers as decimal text; `usd` is in 10^-12 dollars. */
export type Amounts = Partial<Record<Measure, string>>;

const TWELVE_PLACES = new Intl.NumberFormat("en-US", { useGrouping: false, minimumFractionDigits: 12 });

/** What one budget has used: a tree of runs, a user's day or an agent's day. */
export interface Meter {
  /** Opaque and short enough for a Slack button. */
  id: string;
  kind: "run" | "userPerDay" | "perDay";
  agent: string;
  /** The root run's id, or the user. */
  subject?: string;
  startedAt: number;
  used: Amounts;
  /** Added to the policy's allowance. */
  granted?: Amounts;
  /** Requests that wait for people. The clock stands still from `pausedAt` until the agent is back. */
  waiting?: number;
  pausedAt?: number;
  pausedMs?: number;
  /** Set while the budget is spent. `seq` is the number of the `budget_stop` entry. */
  stop?: { seq: number; reason: string };
}

export function meterId(kind: Meter["kind"], agent: string, subject = "", day = ""): string {
  return JSON.stringify([kind, agent, subject, day]);
}

export function fromDollars(dollars: number): bigint {
  // Intl starts from the shortest decimal for the number, where toFixed would show its binary error.
  return BigInt(TWELVE_PLACES.format(dollars).replace(".", ""));
}

export function toDollars(amount: bigint | string | undefined): number {
  return Number(amount ?? 0) / 1e12;
}

export function formatMeasure(measure: Measure, amount: bigint | string | undefined): string {
  if (measure !== "usd") return `${BigInt(amount ?? 0).toLocaleString("en-US")} ${measure}`;
  return `$${toDollars(amount).toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 12 })}`;
}
