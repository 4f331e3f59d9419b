import type { Person } from "../../approvals/call.ts";
import { recordRefusal } from "../../approvals/operations.ts";
import { isListed } from "../../approvals/reviewers.ts";
import { Refusal } from "../../errors.ts";
import type { Policy } from "../../policy/types.ts";
import { actorOf, type SlackContext } from "../context.ts";

interface Attempt {
  /** For the audit entry: `kill`, `resume`, `grant`... */
  attempted: string;
  /** Ends the sentence "Only on-call can ...". */
  doing: string;
  /** The call or kill that it was about. */
  id?: string;
  /** Lets this agent's owner through as well. */
  ownerOf?: string;
}

export const TO_HALT: Attempt = { attempted: "kill", doing: "halt agents" };
export const TO_RESUME: Attempt = { attempted: "resume", doing: "resume agents" };
export const TO_SEE_HALTS: Attempt = { attempted: "status", doing: "see what is halted" };

export function isOnCall(policy: Policy, person: Person): boolean {
  return isListed(policy.onCall, person);
}

export function isOwner(policy: Policy, agent: string, person: Person): boolean {
  const owner = policy.agents.get(agent)?.owner;
  return isListed(owner ? { users: [owner], groups: [] } : null, person);
}

/** The person, if they may do this now. Otherwise the attempt is audited and refused with the reason. */
export async function authorize(ctx: SlackContext, userId: string, attempt: Attempt): Promise<Person> {
  const { attempted, doing, id, ownerOf } = attempt;
  const person = await ctx.directory.person(userId);
  const policy = ctx.core.policy();
  if (isOnCall(policy, person) || (ownerOf !== undefined && isOwner(policy, ownerOf, person))) return person;

  const unreliable = person.barred ?? person.failed;
  const who = ownerOf === undefined ? "on-call" : "the agent's owner or on-call";
  const fix = policy.onCall ? "" : " The policy names nobody under on_call.";
  const reason = unreliable ?? `Only ${who} can ${doing}.${fix}`;
  const code = unreliable ? "barred" : "not_on_call";
  await recordRefusal(ctx.core, { actor: actorOf(person), attempted, code, reason, id }).catch((error) =>
    ctx.report(error, "record a refusal"),
  );
  throw new Refusal("forbidden", reason, { code });
}
