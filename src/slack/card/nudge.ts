import type { Call } from "../../approvals/call.ts";
import { isMet } from "../../approvals/reviewers.ts";
import type { Roster } from "../../policy/types.ts";
import type { SlackContext } from "../context.ts";
import { type Drawing, date, escaped, mrkdwn, section } from "../text.ts";

const MAX_MENTIONS = 20;

/** The reply under a card that reminds its reviewers or brings in others. Undefined once it is answered. */
export async function drawNudge(
  ctx: SlackContext,
  call: Call,
  { review, escalatedTo }: { review: string; escalatedTo?: string },
): Promise<Drawing | undefined> {
  const policy = ctx.core.policy();
  const { reviews = [], votes = [] } = call.approval ?? {};
  const waiting = reviews.some(({ name }) => name === review) && !isMet(policy, review, votes);
  if (call.status !== "pending" || !waiting) return undefined;

  const people = await mentions(
    ctx,
    policy.reviews.get(escalatedTo ?? review),
    votes.map(({ id }) => id),
  );
  const news = escalatedTo
    ? `Escalated to ${escaped(escalatedTo)}, whose reviewers can now answer this too.`
    : "Reminder: this is still waiting for an answer.";
  const expiry = call.deadline === undefined ? [] : [`It expires ${date(call.deadline)}.`];
  const text = [news, ...expiry, ...people].join(" ");
  return { text, blocks: [section(mrkdwn(text))] };
}

/** A name that cannot be looked up is left out: the reminder matters more than its mentions. */
async function mentions(
  { directory }: SlackContext,
  roster: Roster | undefined,
  voted: string[],
): Promise<string[]> {
  const missing = (): undefined => undefined;
  const { users = [], groups = [] } = roster ?? {};
  const [userIds, groupIds] = await Promise.all([
    Promise.all(users.slice(0, MAX_MENTIONS).map((user) => directory.userId(user).catch(missing))),
    Promise.all(groups.slice(0, MAX_MENTIONS).map((group) => directory.groupId(group).catch(missing))),
  ]);
  return [
    ...groupIds.flatMap((id) => (id ? [`<!subteam^${id}>`] : [])),
    ...userIds.flatMap((id) => (id && !voted.includes(id) ? [`<@${id}>`] : [])),
  ];
}
