import type { Call, Person } from "../../approvals/call.ts";
import { recordRefusal } from "../../approvals/operations.ts";
import { getCall } from "../../approvals/queries.ts";
import { conflictOfInterest, isListed, reviewsOf } from "../../approvals/reviewers.ts";
import { Refusal } from "../../errors.ts";
import type { Policy } from "../../policy/types.ts";
import { actorOf, type SlackContext } from "../context.ts";

type Attempt =
  { attempted: "edit" | "reject"; id: string; revision: number } | { attempted: "details"; id: string };

/** The call, if this person may open that modal for it. Otherwise the attempt is audited and refused. */
export async function callToShow(ctx: SlackContext, userId: string, attempt: Attempt): Promise<Call> {
  const { core } = ctx;
  const [person, call] = await Promise.all([ctx.directory.person(userId), getCall(core.db.orm, attempt.id)]);
  if (!call) throw new Refusal("not_found", "This request is not known here.");
  const refusal = whyNot(core.policy(), call, person, attempt);
  if (!refusal) return call;
  const [code, reason] = refusal;
  await recordRefusal(core, {
    actor: actorOf(person),
    attempted: attempt.attempted,
    code,
    reason,
    id: call.id,
  });
  throw new Refusal("forbidden", reason, { code });
}

function whyNot(policy: Policy, call: Call, person: Person, attempt: Attempt): [string, string] | undefined {
  if (person.barred) return ["barred", person.barred];
  const reviewer = reviewsOf(policy, call.approval?.reviews ?? [], person).length > 0;
  if (attempt.attempted === "details") {
    if (reviewer || isListed(policy.onCall, person)) return undefined;
    return ["not_reviewer", "Only this request's reviewers and on-call can read its details."];
  }
  if (!reviewer) return ["not_reviewer", "You are not one of this request's reviewers."];
  if (call.status !== "pending") return ["ended", `This request has already ended: ${call.reason}`];
  if (attempt.revision !== call.approval?.revision)
    return ["stale", "This request was edited since you saw it."];
  const conflict = attempt.attempted === "edit" && conflictOfInterest(call, person);
  return conflict ? ["own_call", conflict] : undefined;
}
