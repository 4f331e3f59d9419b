import type { Call, Person } from "../../approvals/call.ts";
import { recordRefusal } from "../../approvals/operations.ts";
import { getCall, noSuchCall } from "../../approvals/queries.ts";
import { isListed, reviewsOf } from "../../approvals/reviewers.ts";
import { type Objection, objection } from "../../approvals/vote.ts";
import { Refusal } from "../../errors.ts";
import type { Policy } from "../../policy/types.ts";
import { actorOf, type SlackContext } from "../context.ts";

type Attempt =
  { attempted: "edit" | "reject"; id: string; revision: number } | { attempted: "details"; id: string };

/** The call, if this person may open that modal for it. Otherwise the attempt is audited and refused. */
export async function callToShow(ctx: SlackContext, userId: string, attempt: Attempt): Promise<Call> {
  const { core } = ctx;
  const { attempted, id } = attempt;
  const [person, call] = await Promise.all([ctx.directory.person(userId), getCall(core.db.orm, id)]);
  if (!call) throw noSuchCall();
  const actor = actorOf(person);
  const refused =
    attempt.attempted === "details"
      ? objectionToReading(core.policy(), call, person)
      : objection(core.policy(), call, { person, actor, revision: attempt.revision }, attempted === "reject");
  if (!refused) return call;
  const { kind, code } = refused;
  const reason = (kind === "forbidden" && person.failed) || refused.reason;
  await recordRefusal(core, { actor, attempted, code, reason, id });
  throw new Refusal(kind, reason, { code });
}

function objectionToReading(policy: Policy, call: Call, person: Person): Objection | undefined {
  if (person.barred) return { kind: "forbidden", code: "barred", reason: person.barred };
  const reviewer = reviewsOf(policy, call.approval?.reviews ?? [], person).length > 0;
  if (reviewer || isListed(policy.onCall, person)) return undefined;
  const reason = "Only this request's reviewers and on-call can read its details.";
  return { kind: "forbidden", code: "not_a_reviewer", reason };
}
