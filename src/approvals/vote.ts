import type { Actor } from "../audit/entry.ts";
import type { Books } from "../ledger/books.ts";
import { formatArg } from "../policy/describe.ts";
import type { Policy } from "../policy/types.ts";
import { runKey } from "../runs/run.ts";
import { rejectionKey } from "./admit.ts";
import type { Approval, Call, Person, ReviewState } from "./call.ts";
import { conflictOfInterest, isMet, reviewsOf } from "./reviewers.ts";
import { ended, saveCall } from "./save.ts";
import { claimBy } from "./schedule.ts";

export type Asked = Call & { approval: Approval };

/** Who is answering, and which revision of the request they saw. */
export type Signature = { person: Person; actor: Actor; revision: number };

export type Objection = {
  kind: "forbidden" | "conflict" | "invalid";
  code: string;
  reason: string;
  field?: string;
};

const list = new Intl.ListFormat("en-GB");

/** Why this person may not answer the call as it stands. A rejection is safe whoever's call it is. */
export function objection(
  policy: Policy,
  call: Call,
  { person, revision }: Signature,
  rejecting: boolean,
): Objection | undefined {
  const { approval } = call;
  if (person.barred) return { kind: "forbidden", code: "barred", reason: person.barred };
  if (!approval) return { kind: "conflict", code: "ended", reason: "This call was never sent for review." };
  if (reviewsOf(policy, approval.reviews, person).length === 0) {
    const names = list.format(approval.reviews.map(({ name }) => `"${name}"`));
    return {
      kind: "forbidden",
      code: "not_a_reviewer",
      reason: `You are not a reviewer of this request. The policy gives it to ${names}.`,
    };
  }
  if (call.status !== "pending") {
    return {
      kind: "conflict",
      code: "ended",
      reason: `This request is already ${call.status.replace("_", " ")}. ${call.reason}`,
    };
  }
  if (revision !== approval.revision) {
    const reason = `${approval.editedBy?.name ?? "Someone"} edited this request after you saw it, so your answer was not counted. Look at revision ${approval.revision} and answer again.`;
    return { kind: "conflict", code: "stale", reason };
  }
  const own = rejecting ? null : conflictOfInterest(call, person);
  return own ? { kind: "forbidden", code: "own_call", reason: own } : undefined;
}

function approvedReason(policy: Policy, call: Call, { votes, edits, editedBy }: Approval): string {
  const approvers = `Approved by ${list.format(votes.map((vote) => vote.name))}`;
  if (!edits) return approvers;
  const changes = Object.entries(edits).map(([name, value]) => {
    if (value === null) return `${name} to nothing`;
    const from = Object.hasOwn(call.args, name)
      ? ` from ${formatArg(policy, call.tool, name, call.args[name])}`
      : "";
    return `${name}${from} to ${formatArg(policy, call.tool, name, value)}`;
  });
  return `${approvers}${votes.length === 1 ? ", who" : `; ${editedBy?.name}`} changed ${list.format(changes)}`;
}

/** The call with this person's vote counted, approved if that meets every review. */
export function withVote(policy: Policy, call: Asked, person: Person, now: number): Asked {
  const reviews = reviewsOf(policy, call.approval.reviews, person);
  const others = call.approval.votes.filter((vote) => vote.id !== person.id);
  const votes =
    reviews.length > 0 ? [...others, { id: person.id, name: person.name, at: now, reviews }] : others;
  const met = ({ name }: ReviewState): boolean => isMet(policy, name, votes);
  const quiet = { remindAt: undefined, escalateAt: undefined };
  const states = call.approval.reviews.map((review) => (met(review) ? { ...review, ...quiet } : review));
  const approval = { ...call.approval, reviews: states, votes };
  if (!states.every(met)) return { ...call, approval };
  return {
    ...call,
    status: "approved",
    code: "approved",
    reason: approvedReason(policy, call, approval),
    deadline: claimBy(policy, approval.reviews, now),
    approval: { ...approval, answeredAt: now },
  };
}

export function signed({ person, revision }: Signature): {
  name: string;
  slack_user: string;
  revision: number;
} {
  return { name: person.name, slack_user: person.id, revision };
}

export function approve(books: Books, policy: Policy, call: Asked, signature: Signature): Call | Objection {
  const { person, actor } = signature;
  const voted = withVote(policy, call, person, books.now);
  const reviews = reviewsOf(policy, call.approval.reviews, person);
  const earlier = call.approval.votes.find((vote) => vote.id === person.id);
  if (voted.status === "pending" && earlier && reviews.every((name) => earlier.reviews.includes(name))) {
    return {
      kind: "conflict",
      code: "already_voted",
      reason: "You have already approved this. It needs someone else too.",
    };
  }
  return saveCall(books, call, voted, {
    type: "vote",
    actor: actor.id,
    data: { ...signed(signature), reviews },
  });
}

export function reject(books: Books, call: Asked, signature: Signature, why: string): Call {
  const { id, name } = signature.person;
  const reason = `Rejected by ${name}: ${why}`;
  const approval = { ...call.approval, rejectedBy: { id, name }, answeredAt: books.now };
  const run = books.need("runs", runKey(call));
  if (run) books.put("runs", runKey(run), { ...run, hasRejections: true });
  books.put("receipts", rejectionKey(call.runNo, call.argsHash), { rejection: reason });
  const rejected = ended({ ...call, approval }, "rejected", "rejected", reason);
  return saveCall(books, call, rejected, {
    type: "rejection",
    actor: signature.actor.id,
    data: signed(signature),
  });
}
