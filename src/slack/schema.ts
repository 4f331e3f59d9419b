import { sql } from "drizzle-orm";
import { bigint, bigserial, boolean, index, integer, pgTable, text } from "drizzle-orm/pg-core";

const whole = (name: string) => bigint(name, { mode: "number" });

/** The outbox: a row for each message that Slack shows or should show. */
export const slackMessages = pgTable(
  "slack_messages",
  {
    key: text("key").primaryKey(),
    no: bigserial("no", { mode: "number" }).notNull(),
    /** The call, kill or budget stop whose changes redraw it. */
    topic: text("topic"),
    /** JSON: what to draw. See `outbox/message.ts`. */
    subject: text("subject").notNull(),
    /** The queue that it waits in: a channel or person as the policy names them, or `update` once posted. */
    lane: text("lane").notNull(),
    /** Within a lane the lowest priority goes first, then the lowest turn, then the oldest. */
    priority: integer("priority").notNull(),
    turn: whole("turn").notNull().default(0),
    /** Whose turns it takes. */
    runNo: whole("run_no"),
    /** Whether Slack may be behind the stored state. */
    dirty: boolean("dirty").notNull().default(true),
    dirtySince: whole("dirty_since").notNull(),
    /** Counts changes, so that one made during a write is not taken for written. */
    version: integer("version").notNull().default(0),
    /** The end of a lease or of a back-off. Null while it waits for its turn, or is done. */
    sleepUntil: whole("sleep_until"),
    /** Names the claim of the replica that is writing it. */
    lease: text("lease"),
    failures: integer("failures").notNull().default(0),
    /** When a write last had an unknown outcome, and when to write again in case that one landed late. */
    doubtedAt: whole("doubted_at"),
    recheckAt: whole("recheck_at"),
    /** Set while the channel may hold a copy whose `ts` never came back. */
    lostSince: whole("lost_since"),
    channel: text("channel"),
    ts: text("ts"),
    /** Hash of what Slack last accepted; null when that is not known. */
    drawn: text("drawn"),
  },
  (table) => [
    index("slack_messages_ready")
      .on(table.lane, table.priority, table.turn, table.no)
      .where(sql`dirty and sleep_until is null`),
    index("slack_messages_asleep").on(table.sleepUntil).where(sql`sleep_until is not null`),
    index("slack_messages_doubted").on(table.recheckAt).where(sql`recheck_at is not null`),
    index("slack_messages_dirty").on(table.dirtySince).where(sql`dirty`),
    index("slack_messages_by_topic").on(table.topic),
    index("slack_messages_by_run").on(table.runNo, table.turn).where(sql`dirty and ts is null`),
  ],
);

/** The pace of each queue, which replicas share as they share Slack's limits. */
export const slackLanes = pgTable("slack_lanes", {
  name: text("name").primaryKey(),
  pausedUntil: whole("paused_until").notNull(),
  /** Slack's code for why nothing can be posted here, until something is. */
  problem: text("problem"),
});
