import { hash } from "node:crypto";
import type { SlackContext } from "../context.ts";
import { classify } from "../failure.ts";
import type { Drawing } from "../text.ts";
import { adoptCopy, findCopies, metadataOf } from "./copies.ts";
import { type Content, draw } from "./draw.ts";
import { distrust, posted, release, settled } from "./leases.ts";
import { destination, isPerson, type Message, subjectOf } from "./message.ts";
import { recover } from "./recover.ts";

type Place = { channel: string; ts: string };

/** How far an attempt got, which decides what its failure means. */
type Progress = { sent: boolean };

/** Brings one leased message up to date in Slack. True when Slack accepted a write. */
export async function deliver(ctx: SlackContext, message: Message): Promise<boolean> {
  const progress = { sent: false };
  try {
    await attempt(ctx, message, progress);
    return progress.sent;
  } catch (error) {
    await recover(ctx, message, error, progress.sent);
    return false;
  }
}

async function attempt(ctx: SlackContext, message: Message, progress: Progress): Promise<unknown> {
  const { core } = ctx;
  const { orm } = core.db;
  const subject = subjectOf(message);
  // A reloaded policy may have moved a review, which is one way to fix a channel.
  const lane = message.ts === null ? destination(core.policy(), subject) : undefined;
  if (lane !== undefined && lane !== message.lane) return release(orm, message, { lane, failures: 0 });

  const channel = message.channel ?? (await resolve(ctx, message.lane));
  // Replies and direct messages are not in a history that the app may read.
  if (message.lostSince !== null && subject.kind !== "nudge" && !/^[UWD]/.test(channel)) {
    const copies = await findCopies(ctx, message, channel);
    const original = message.ts ?? copies[0];
    for (const ts of copies) if (ts !== original) await adoptCopy(orm, message, { channel, ts }, core.now());
    if (message.ts === null && original)
      return release(orm, message, { ...posted(channel, original), failures: 0 });
  }

  // Drawn last of all, so that a request that ended while it waited never shows live buttons.
  const content = await draw(ctx, subject, message.ts !== null);
  const drawn = content && hash("sha256", JSON.stringify(content.full), "base64");
  if (!content || drawn === message.drawn) return release(orm, message, settled(message));
  if (core.now() >= (message.sleepUntil ?? 0)) return release(orm, message);

  progress.sent = true;
  const place = await write(ctx, message, channel, content);
  const changes = { ...settled(message), ...posted(place.channel, place.ts), drawn };
  return (await release(orm, message, changes)) || landedLate(ctx, message, place);
}

function resolve({ directory }: SlackContext, lane: string): Promise<string> {
  return isPerson(lane) ? directory.userId(lane) : directory.channelId(lane);
}

async function write(ctx: SlackContext, message: Message, channel: string, content: Content): Promise<Place> {
  async function send(drawing: Drawing): Promise<Place> {
    const body = { ...drawing, parse: "none" as const };
    if (message.ts !== null) {
      await ctx.client.chat.update({ ...body, channel, ts: message.ts });
      return { channel, ts: message.ts };
    }
    const answer = await ctx.client.chat.postMessage({
      ...body,
      channel: content.thread?.channel ?? channel,
      thread_ts: content.thread?.ts,
      metadata: metadataOf(message),
      // A preview would make Slack fetch whatever address an agent wrote.
      unfurl_links: false,
      unfurl_media: false,
    });
    if (!answer.ts) throw new Error("Slack's answer to a post has no ts");
    return { channel: answer.channel ?? channel, ts: answer.ts };
  }

  try {
    return await send(content.full);
  } catch (error) {
    if (classify(error).kind !== "payload") throw error;
    ctx.report(error, "show a message in full");
    return send(content.small);
  }
}

/** This replica was frozen or cut off past its lease, and only then wrote. */
async function landedLate({ core }: SlackContext, message: Message, place: Place): Promise<void> {
  const { orm } = core.db;
  const stored = await distrust(orm, message, core.now());
  // While the row has no `ts`, the search that follows every lost lease will find this post.
  if (stored?.ts && stored.ts !== place.ts) await adoptCopy(orm, message, place, core.now());
}
