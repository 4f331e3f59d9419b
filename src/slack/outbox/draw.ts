import { eq } from "drizzle-orm";
import { getCall } from "../../approvals/queries.ts";
import { drawCard, drawSmallCard } from "../card/card.ts";
import { drawNudge } from "../card/nudge.ts";
import type { SlackContext } from "../context.ts";
import { drawBudgetNotice } from "../notices/budget.ts";
import { drawKillNotice, drawResumeNotice } from "../notices/kill.ts";
import { slackMessages } from "../schema.ts";
import { cut, type Drawing, line, mrkdwn, richText, section } from "../text.ts";
import { cardKey, type Subject } from "./message.ts";

/** `small` is sent if Slack refuses `full`. A nudge goes in a card's thread. */
export type Content = { full: Drawing; small: Drawing; thread?: { channel: string; ts: string } };

/** The message as it should be now, or undefined when there is no longer anything to say. */
export async function draw(
  ctx: SlackContext,
  subject: Subject,
  posted: boolean,
): Promise<Content | undefined> {
  switch (subject.kind) {
    case "card": {
      const call = await getCall(ctx.core.db.orm, subject.id);
      const policy = ctx.core.policy();
      // Escalated to a review that has a card of its own already.
      if (!posted && call?.approval?.reviews.some(({ name }) => name === subject.via)) return undefined;
      return call && { full: drawCard(policy, call, subject), small: drawSmallCard(policy, call, subject) };
    }
    case "nudge":
      return nudge(ctx, subject);
    case "kill":
      return withSmall(await drawKillNotice(ctx.core.db.orm, subject.entry));
    case "resume":
      return withSmall(drawResumeNotice(subject.entry));
    case "budget":
      return withSmall(await drawBudgetNotice(ctx.core.db.orm, subject.entry));
    case "notice":
      return withSmall({ text: subject.text, blocks: subject.blocks ?? [section(mrkdwn(subject.text))] });
  }
}

async function nudge(ctx: SlackContext, subject: Subject & { kind: "nudge" }): Promise<Content | undefined> {
  const { orm } = ctx.core.db;
  const key = cardKey(subject.id, { review: subject.review });
  const [card] = await orm.select().from(slackMessages).where(eq(slackMessages.key, key));
  const call = await getCall(orm, subject.id);
  // A card that is still to be posted will be a reminder in itself.
  if (!call || !card?.channel || !card.ts) return undefined;
  const drawing = await drawNudge(ctx, call, subject);
  return drawing && { ...withSmall(drawing), thread: { channel: card.channel, ts: card.ts } };
}

function withSmall(full: Drawing): Content {
  const text = cut(full.text, 1000);
  // Slack does not let a message that has rich text be replaced by one that has none.
  const note = richText(line("Slack could not show the rest of this message."));
  return { full, small: { text, blocks: [section(mrkdwn(text)), note] } };
}
