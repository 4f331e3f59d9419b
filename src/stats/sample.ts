import type { Call } from "../approvals/call.ts";
import { MILLION } from "../policy/amounts.ts";
import type { Ask } from "../policy/types.ts";

export type Outcome = "pending" | "approved" | "edited" | "rejected" | "expired" | "cancelled";

/** The little that tuning needs of a request, so that many fit in memory. */
export interface Sample {
  tool: string;
  createdAt: number;
  /** Why people were first asked. */
  asks: readonly Pick<Ask, "review" | "rule">[];
  outcome: Outcome;
  waitSeconds?: number;
  /** The numeric arguments, as proposed. */
  amounts: readonly (readonly [argument: string, amount: number])[];
  /** Each limit's running total with this call. */
  totals: readonly (readonly [limit: string, total: number])[];
  editedFields: readonly string[];
  /** The reviewer's reason, if it was rejected. */
  objection?: string;
}

/** No advice rests on fewer requests. No exception in 30 puts their true share under 10%, 19 times in 20. */
export const MIN_SAMPLE = 30;

const LONGEST_OBJECTION = 200;

/** An edit replaces a call's asks, so those of an edited call come from its audit entry. */
export function sampleOf(call: Call, firstAsks: readonly Ask[] = call.approval?.asks ?? []): Sample {
  const answeredAt = call.approval?.answeredAt;
  const outcome = outcomeOf(call);
  const isAnswered = outcome === "approved" || outcome === "edited" || outcome === "rejected";
  return {
    tool: call.tool,
    createdAt: call.createdAt,
    asks: firstAsks.map(({ review, rule }) => ({ review, rule })),
    outcome,
    waitSeconds: isAnswered && answeredAt !== undefined ? (answeredAt - call.createdAt) / 1000 : undefined,
    amounts: Object.entries(call.args).filter(
      (entry): entry is [string, number] => typeof entry[1] === "number",
    ),
    totals: (call.holds ?? []).map(({ limit, total }) => [limit, Number(total) / Number(MILLION)]),
    editedFields: Object.keys(call.approval?.edits ?? {}),
    objection: outcome === "rejected" ? objectionOf(call) : undefined,
  };
}

/** The reviewer's own words, so that the same reason from two people counts as one. */
function objectionOf({ reason, approval }: Call): string {
  const words = reason.replace(`Rejected by ${approval?.rejectedBy?.name}: `, "");
  return words.slice(0, LONGEST_OBJECTION).toWellFormed();
}

/** What the reviewers did. An approval that was never claimed, or was halted later, is still an approval. */
function outcomeOf({ status, approval }: Call): Outcome {
  if (status === "pending" || status === "rejected") return status;
  if (approval?.answeredAt !== undefined) return approval.revision > 0 ? "edited" : "approved";
  return status === "expired" ? "expired" : "cancelled";
}
