// `chat.postMessage` has no idempotency key. Each post carries a mark as metadata, so that one
// whose answer was lost can be found again. A second copy is kept up to date too, without buttons.
import { hash } from "node:crypto";
import type { MessageMetadata } from "@slack/types";
import { eq } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import type { SlackContext } from "../context.ts";
import { classify } from "../failure.ts";
import { slackMessages } from "../schema.ts";
import { type Message, PRIORITY, subjectOf, UPDATES } from "./message.ts";

const MAX_PAGES = 5;
/** Allows for Slack's clock and the database's to differ. */
const CLOCK_MARGIN_MS = 60_000;

/** The whole workspace can read metadata, so it holds only a hash. */
export function metadataOf({ key, subject }: Message): MessageMetadata {
  const about = JSON.stringify([key, subject]);
  return {
    event_type: "countersign_message",
    event_payload: { message: hash("sha256", about).slice(0, 32) },
  };
}

/** The `ts` of each copy in the channel, oldest first. None where the app may not read the history. */
export async function findCopies(ctx: SlackContext, message: Message, channel: string): Promise<string[]> {
  const mark = metadataOf(message).event_payload.message;
  const since = ((message.lostSince ?? 0) - CLOCK_MARGIN_MS) / 1000;
  const found: string[] = [];
  let cursor: string | undefined;
  try {
    const { botId } = await ctx.directory.workspace();
    for (let pages = 0; pages < MAX_PAGES; pages++) {
      const query = { channel, cursor, limit: 200, include_all_metadata: true };
      const { messages = [], response_metadata } = await ctx.client.conversations.history(query);
      for (const { ts, bot_id, metadata } of messages) {
        const payload = metadata?.event_payload as { message?: string } | undefined;
        if (ts && bot_id === botId && payload?.message === mark) found.unshift(ts);
      }
      cursor = response_metadata?.next_cursor;
      if (!cursor || Number(messages.at(-1)?.ts) < since) break;
    }
  } catch (error) {
    if (classify(error).kind !== "needs_fix") throw error;
    ctx.report(error, "search a channel for a lost message");
  }
  return found;
}

/** Has another copy of the message drawn from the stored state from now on. */
export async function adoptCopy(
  orm: Orm,
  message: Message,
  place: { channel: string; ts: string },
  now: number,
): Promise<void> {
  await orm
    .insert(slackMessages)
    .values({
      ...place,
      key: `copy:${place.channel}:${place.ts}`,
      topic: message.topic,
      subject: JSON.stringify({ ...subjectOf(message), copy: true }),
      lane: UPDATES,
      priority: PRIORITY.card,
      dirtySince: now,
    })
    .onConflictDoNothing();
}

/** A click shows where a card is. One that the outbox does not know is a copy that no search found. */
export async function adoptClicked(
  orm: Orm,
  id: string,
  place: { channel: string; ts: string },
  now: number,
): Promise<void> {
  const cards = await orm.select().from(slackMessages).where(eq(slackMessages.topic, id));
  const here = cards.filter((card) => card.channel === place.channel);
  if (cards.some((card) => card.ts === null) || here.some((card) => card.ts === place.ts)) return;
  if (here[0]) await adoptCopy(orm, here[0], place, now);
}
