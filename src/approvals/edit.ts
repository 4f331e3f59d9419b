import { isDeepStrictEqual } from "node:util";
import type { Finding } from "../guard/types.ts";
import type { JsonObject } from "../json/value.ts";
import type { Books } from "../ledger/books.ts";
import type { Policy, Review } from "../policy/types.ts";
import { type Call, currentArgs, type ReviewState, withEdits } from "./call.ts";
import { judge, type Rules, whyAsked } from "./judge.ts";
import { isMet, reviewsOf } from "./reviewers.ts";
import { saveCall } from "./save.ts";
import { answerBy, openReview, reviewsAsked } from "./schedule.ts";
import { type Asked, type Objection, type Signature, signed, withVote } from "./vote.ts";

/** An edit after the guard and the look-ups. `facts` are what to judge it on; `shownFacts`, what to store. */
export type Edit = { changes: JsonObject; facts: JsonObject; shownFacts: JsonObject };

export type Refused = Objection & { findings?: Finding[] };

/** Those of `values` that differ from `args`. Null stands for an absent argument. */
function differences(args: JsonObject, values: JsonObject): JsonObject {
  const differs = ([name, value]: [string, unknown]): boolean =>
    !isDeepStrictEqual(Object.hasOwn(args, name) ? args[name] : null, value);
  return Object.fromEntries(Object.entries(values).filter(differs));
}

export function changesIn(call: Call, values: JsonObject): JsonObject {
  return differences(currentArgs(call), values);
}

export function uneditable(policy: Policy, call: Call, changes: JsonObject): Refused | undefined {
  const fields = policy.tools.get(call.tool)?.args;
  for (const field of Object.keys(changes)) {
    if (!fields?.has(field)) {
      return {
        kind: "invalid",
        code: "not_editable",
        reason: `The edit names an argument that ${call.tool} does not have.`,
      };
    }
    const masked = call.maskedFields?.includes(field);
    if (fields.get(field)?.editable && !masked) continue;
    const reason = masked
      ? `${field} holds a masked secret and cannot be edited.`
      : `${field} is not editable.`;
    return { kind: "invalid", code: "not_editable", reason, field };
  }
  return undefined;
}

/** Passes the edited call through the whole policy again. Earlier votes go, and the editor's is the first. */
export function edit(
  books: Books,
  rules: Rules,
  call: Asked,
  signature: Signature,
  change: Edit,
): Call | Refused {
  const { policy } = rules;
  const { person } = signature;
  const { agent, tool, user, approval: before } = call;
  const edits = differences(call.args, { ...before.edits, ...change.changes });
  const args = withEdits(call.args, edits);
  const shown = { user, args, facts: change.shownFacts };
  const judgement = judge(
    books,
    rules,
    { agent, tool, user, args, facts: change.facts, now: books.now, shown },
    call.holds,
  );
  if (judgement.effect === "deny") {
    const changed = Object.keys(change.changes);
    const field = changed.find((name) => name === judgement.field) ?? changed[0];
    return { kind: "invalid", code: judgement.code, reason: judgement.reason, field };
  }

  // An edit that the policy would simply allow is still the editor's own doing, so the editor's reviews stand.
  const own = reviewsOf(policy, before.reviews, person);
  const asks =
    judgement.effect === "ask" ? judgement.asks : before.asks.filter((ask) => own.includes(ask.review));
  const required = reviewsAsked(policy, asks);
  if (required.length === 0)
    return {
      kind: "conflict",
      code: "rule_error",
      reason: "The policy no longer has this request's review.",
    };
  const current = (name: string): ReviewState | undefined =>
    before.reviews.find((review) => review.name === name);
  // A review that the cleared votes had met has to answer again, so its reminder and escalation start over.
  const stateOf = (review: Review): ReviewState => {
    const state = current(review.name);
    return state && !isMet(policy, review.name, before.votes)
      ? state
      : { ...state, ...openReview(review, books.now) };
  };
  const added = required.filter(({ name }) => !current(name));

  const edited: Asked = {
    ...call,
    reason: whyAsked(asks),
    policy: policy.hash,
    facts: call.facts || Object.keys(change.shownFacts).length > 0 ? change.shownFacts : undefined,
    holds: judgement.holds,
    deadline: added.length > 0 ? answerBy(required, books.now) : call.deadline,
    approval: {
      ...before,
      asks,
      reviews: required.map(stateOf),
      votes: [],
      revision: before.revision + 1,
      edits: Object.keys(edits).length > 0 ? edits : undefined,
      editedBy: { id: person.id, name: person.name },
    },
  };
  const data = { ...signed(signature), edits: change.changes, asks, policy: policy.hash };
  return saveCall(books, call, withVote(policy, edited, person, books.now), {
    type: "edit",
    actor: signature.actor.id,
    data,
  });
}
