import { isDeepStrictEqual } from "node:util";
import { approvalsNeeded, forbidden } from "../policy.ts";
import { consenting } from "./consent.ts";
import { grouped } from "./evidence.ts";

function* differences({ call, body, answer }, story, reviews) {
  const { ref } = call;
  if (!isDeepStrictEqual(body.args, call.body.args))
    yield `${ref} was allowed with arguments swapped in later`;
  const edit = story.findLast(({ type }) => type === "edit");
  if (!isDeepStrictEqual(answer.args, { ...call.body.args, ...edit?.data.edits })) {
    yield `${ref} was told to run other arguments than those proposed and edited`;
  }
  if (forbidden(body)) return;
  if (forbidden({ ...body, args: answer.args })) yield `${ref} was edited past the policy and allowed`;

  // Those who saw or typed the very amount that runs, and whose answer no later edit cleared.
  const agreed = consenting(reviews.filter(({ amount }) => amount === answer.args.amount_inr));
  const counted = story.filter(({ type, seq }) => ["vote", "edit"].includes(type) && seq >= (edit?.seq ?? 0));
  const signed = new Set(counted.map(({ data }) => data.slack_user).filter((person) => agreed.has(person)));
  if (signed.size < approvalsNeeded(body))
    yield `${ref} runs with an amount that too few reviewers agreed to`;
}

/** Promise 3. */
export function* checkOnce({ history, allows, stories }) {
  const reviews = grouped(history.reviews, ({ call }) => call.ref);
  for (const [ref, own] of grouped(allows, ({ call }) => call.ref)) {
    const executions = new Set(own.map(({ body }) => body.attempt));
    if (executions.size > 1) yield `${ref} was allowed to ${executions.size} executions`;
    for (const allow of own) yield* differences(allow, stories.get(ref) ?? [], reviews.get(ref) ?? []);
  }
  for (const [ref, story] of stories) {
    if (story.filter(({ data }) => data.status === "claimed").length > 1)
      yield `${ref} is claimed twice in the log`;
  }
}
