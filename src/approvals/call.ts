import type { Code, DecisionAnswer, Evidence, ResultRequest, Status } from "../api/contract.ts";
import type { Finding } from "../guard/types.ts";
import type { JsonObject } from "../json/value.ts";
import type { Ask } from "../policy/types.ts";

/** A proposed tool call as it is stored: secrets masked, times in milliseconds, never changed in place. */
export interface Call {
  id: string;
  agent: string;
  runId: string;
  runNo: number;
  callId: string;
  user?: string;
  tool: string;
  /** As proposed. `currentArgs` applies the edits. */
  args: JsonObject;
  /** Keyed hash of the tool and the real arguments. */
  argsHash: string;
  maskedFields?: string[];
  facts?: JsonObject;
  evidence?: Evidence[];
  metadata?: JsonObject;
  findings?: Finding[];
  status: Status;
  code: Code;
  reason: string;
  /** The label of the rule that allowed or denied it. An asked call has `approval.asks`. */
  rule?: string;
  /** Hash of the policy that last judged it. */
  policy: string;
  createdAt: number;
  updatedAt: number;
  /** When it expires, while it is pending or approved. */
  deadline?: number;
  holds?: Hold[];
  /** Present once people were asked. */
  approval?: Approval;
  claim?: { at: number; attempt?: string };
  result?: ResultRequest & { by: string };
  observed?: DecisionAnswer["observed"];
  /** The number of its `decision` entry, for as long as that entry says all that there is to say. */
  decisionSeq?: number;
}

/** The call's share of a limit. Amounts are in millionths, as decimal text. */
export interface Hold {
  limit: string;
  counter: string;
  amount: string;
  /** The counter's total, and how many calls made it up, once this one was added. */
  total: string;
  nth: number;
  /** `total` as people read it, such as "₹1,200". Only on asked calls. */
  shown?: string;
}

export interface Approval {
  asks: readonly Ask[];
  /** Every one must be met. An edit can add and remove them. */
  reviews: ReviewState[];
  /** Approvals of the current revision. A vote counts in each review that its author is part of. */
  votes: Vote[];
  /** Starts at 0; each edit adds one. */
  revision: number;
  /** New values by argument. Null removes an optional argument. */
  edits?: JsonObject;
  editedBy?: Who;
  rejectedBy?: Who;
  /** When people approved or rejected it. */
  answeredAt?: number;
  /** The budget meter whose clock this request paused. */
  meter?: string;
}

export interface ReviewState {
  name: string;
  /** Unset once done. */
  remindAt?: number;
  escalateAt?: number;
  /** The review whose people may answer this one too. */
  escalatedTo?: string;
}

export type Who = { id: string; name: string };
export type Vote = Who & { at: number; reviews: string[] };

/** Someone acting on a request, as far as Slack or the policy could say who they are. */
export interface Person extends Who {
  /** In lower case; null when it could not be found out. */
  email: string | null;
  /** Ids and lower-case `@handles` of their user groups. */
  groups: readonly string[];
  /** Why they may do nothing at all: a guest, deactivated, of another organisation, a failed look-up. */
  barred?: string;
}

export function isOpen(call: Call): boolean {
  return call.status === "pending" || call.status === "approved";
}

export function withEdits(args: JsonObject, edits: JsonObject | undefined): JsonObject {
  if (!edits) return args;
  const kept = Object.entries({ ...args, ...edits }).filter(([name]) => edits[name] !== null);
  return Object.fromEntries(kept);
}

export function currentArgs(call: Call): JsonObject {
  return withEdits(call.args, call.approval?.edits);
}

/** The next moment at which a timer has something to do for this call. */
export function dueAt(call: Call): number | undefined {
  if (call.deadline === undefined || call.status !== "pending") return call.deadline;
  const timers = (call.approval?.reviews ?? []).flatMap((review) => [review.remindAt, review.escalateAt]);
  return Math.min(call.deadline, ...timers.filter((at) => at !== undefined));
}
