// A replica leases a message, writes it to Slack outside any transaction, and then settles it. A write whose
// outcome is unknown may land at any later moment, over a newer one, so its message is written again later.
import { randomUUID } from "node:crypto";
import { and, eq, type SQL, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import type { Orm } from "../../db/database.ts";
import { slackMessages as messages } from "../schema.ts";
import { type Message, PRIORITY, UPDATES } from "./message.ts";

export const LEASE_MS = 15_000;
export const FIRST_RECHECK_MS = 10_000;
export const LAST_RECHECK_MS = 300_000;
const SWEEP_BATCH = 500;

export type Changes = PgUpdateSetSource<typeof messages>;

/** Takes the lane's next message, unless the lane is paused. `passKills`: the next alert or card instead. */
export async function claim(
  orm: Orm,
  lane: string,
  now: number,
  passKills = false,
): Promise<Message | undefined> {
  const wanted = passKills ? sql`priority between ${PRIORITY.notice} and ${PRIORITY.card}` : sql`true`;
  const next = sql`(
    select key from slack_messages
    where lane = ${lane} and dirty and sleep_until is null and ${wanted}
      and not exists (select from slack_lanes where name = ${lane} and paused_until > ${now})
    order by priority, turn, no limit 1 for update skip locked)`;
  const [message] = await orm
    .update(messages)
    .set({ lease: randomUUID(), sleepUntil: now + LEASE_MS })
    .where(eq(messages.key, next))
    .returning();
  return message;
}

/** Gives the lease back, with changes. False when it had run out and nothing was changed. */
export async function release(orm: Orm, message: Message, changes: Changes = {}): Promise<boolean> {
  const held = await orm
    .update(messages)
    .set({ lease: null, sleepUntil: null, ...changes })
    .where(and(eq(messages.key, message.key), eq(messages.lease, message.lease ?? "")))
    .returning({ key: messages.key });
  return held.length > 0;
}

/** The changes for a message that is as up to date as it can be, unless it changed since the claim. */
export function settled(message: Message): Changes {
  return {
    dirty: sql`version <> ${message.version}`,
    failures: 0,
    lostSince: sql`case when recheck_at is not null then lost_since end`,
  };
}

export function posted(channel: string, ts: string): Changes {
  return { channel, ts, lane: UPDATES, turn: 0 };
}

/** The changes after a write that may or may not have landed. */
export function doubted(now: number): Changes {
  return {
    drawn: null,
    doubtedAt: now,
    recheckAt: now + FIRST_RECHECK_MS,
    lostSince: sql`coalesce(lost_since, case when ts is null then ${now - LEASE_MS}::bigint end)`,
  };
}

/** For a write made after its lease ran out, which may lie on top of a newer one. Returns the row. */
export async function distrust(orm: Orm, { key }: Message, now: number): Promise<Message | undefined> {
  const changes = { ...rewritten(now), ...doubted(now) };
  const [stored] = await orm.update(messages).set(changes).where(eq(messages.key, key)).returning();
  return stored;
}

/** The changes that have a message written again, whatever Slack is thought to show. */
function rewritten(now: number): Changes {
  return {
    dirty: true,
    drawn: null,
    version: sql`version + 1`,
    dirtySince: sql`case when dirty then dirty_since else ${now} end`,
  };
}

/** Puts back in line whatever has slept enough, lost its replica, or is due to be checked again. */
export async function wakeDue(orm: Orm, now: number): Promise<void> {
  const due = (column: SQL, condition: SQL): SQL => sql`key = any(array(
    select key from slack_messages where ${column} <= ${now} and ${condition}
    order by ${column} limit ${SWEEP_BATCH} for update skip locked))`;
  const sleep = sql`sleep_until`;
  await orm.update(messages).set({ sleepUntil: null }).where(due(sleep, sql`lease is null`));
  await orm
    .update(messages)
    .set({ ...doubted(now), sleepUntil: null, lease: null })
    .where(due(sleep, sql`lease is not null`));
  const last = sql`doubted_at + ${LAST_RECHECK_MS}`;
  await orm
    .update(messages)
    .set({
      ...rewritten(now),
      recheckAt: sql`case when ${last} > ${now} then ${last} end`,
      priority: sql`case when dirty then priority else ${PRIORITY.recheck} end`,
    })
    .where(due(sql`recheck_at`, sql`lease is null`));
}
