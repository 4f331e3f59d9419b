import { sql } from "drizzle-orm";
import { bigint, boolean, index, integer, pgTable, text } from "drizzle-orm/pg-core";

const whole = (name: string) => bigint(name, { mode: "number" });

/** The outbox: a row for each message that Slack shows or should show. */
export const slackMessages = pgTable(
  "slack_messages",
  {
    key: text("key").primaryKey(),
    /** The id of the call, kill or budget stop whose changes redraw it. */
    topic: text("topic"),
    /** JSON: what to draw. See `outbox/subject.ts`. */
    subject: text("subject").notNull(),
    /** The queue that it waits in: a channel or person as the policy names them, or `update` once posted. */
    lane: text("lane").notNull(),
    /** Within a lane the lowest priority goes first, then the lowest turn. */
    priority: integer("priority").notNull(),
    turn: whole("turn").notNull(),
    /** Whose turns it takes. */
    runNo: whole("run_no"),
    /** Whether Slack may be behind the stored state. */
    dirty: boolean("dirty").notNull().default(true),
    /** Counts changes, so that one made during a write is not taken for written. */
    version: integer("version").notNull().default(0),
    /** Not to be written before this: a lease or a back-off. Null while it waits for its turn, or is done. */
    sleepUntil: whole("sleep_until"),
    /** Names the replica's claim while a write is under way. */
    lease: text("lease"),
    failures: integer("failures").notNull().default(0),
    /** While a write of unknown outcome might still land, the message is checked again. */
    doubtUntil: whole("doubt_until"),
    channel: text("channel"),
    ts: text("ts"),
    /** Hash of what Slack last accepted. */
    drawn: text("drawn"),
    dirtySince: whole("dirty_since").notNull(),
    createdAt: whole("created_at").notNull(),
  },
  (table) => [
    index("slack_messages_ready")
      .on(table.lane, table.priority, table.turn)
      .where(sql`dirty and sleep_until is null`),
    index("slack_messages_asleep").on(table.sleepUntil).where(sql`sleep_until is not null`),
    index("slack_messages_dirty").on(table.dirtySince).where(sql`dirty`),
    index("slack_messages_by_topic").on(table.topic),
    index("slack_messages_by_run").on(table.runNo).where(sql`dirty and ts is null`),
  ],
);

/** The pace of each queue, which replicas share as they share Slack's limits. */
export const slackLanes = pgTable("slack_lanes", {
  name: text("name").primaryKey(),
  pausedUntil: whole("paused_until").notNull().default(0),
  /** The turn last served. A run's first card joins the queue here. */
  turn: whole("turn").notNull().default(0),
  /** Slack's code for why nothing can be posted here, until something is. */
  problem: text("problem"),
  problemSince: whole("problem_since"),
});
