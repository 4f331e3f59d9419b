import type { LimitUse } from "./types.ts";

export type LimitJudgement = { effect: "allow" } | { effect: "ask" | "deny"; reason: string };

const WITHIN_LIMIT: LimitJudgement = { effect: "allow" };
const PERIODS = { all: "", hour: " this hour", day: " today" };

/** Judges a running total, which includes this call. */
export function judgeLimit(use: LimitUse, total: bigint): LimitJudgement {
  if (use.denyAbove !== null && total > use.denyAbove) {
    return {
      effect: "deny",
      reason: `${reached(use, total)}, over the limit of ${use.format(use.denyAbove)}`,
    };
  }
  if (use.askAbove !== null && total > use.askAbove) {
    const reason = `${reached(use, total)}, and more than ${use.format(use.askAbove)} needs a review`;
    return { effect: "ask", reason };
  }
  return WITHIN_LIMIT;
}

function reached(use: LimitUse, total: bigint): string {
  return `${use.name}: this call makes ${use.format(total)}${PERIODS[use.window]}`;
}
