// The ledger's tables. A `doc` is the row's record as JSON; the other columns copy what queries filter on.
import { sql } from "drizzle-orm";
import { bigint, boolean, customType, index, pgTable, text, uuid } from "drizzle-orm/pg-core";

const whole = (column: string) => bigint(column, { mode: "number" });
/** Compared byte by byte: quicker than a locale's order, and keys with one prefix stay together. */
const name = customType<{ data: string }>({ dataType: () => 'text COLLATE "C"' });

export const auditEntries = pgTable(
  "audit_entries",
  {
    seq: whole("seq").primaryKey(),
    runNo: whole("run_no"),
    /** Whether waiters, Slack, webhooks or event streams need to hear of it. */
    notable: boolean("notable").notNull(),
    hash: text("hash").notNull(),
    entry: text("entry").notNull(),
  },
  (table) => [
    index("audit_entries_by_run").on(table.runNo),
    index("audit_entries_notable").on(table.seq).where(sql`notable`),
  ],
);

export const calls = pgTable(
  "calls",
  {
    key: uuid("key").primaryKey(),
    runNo: whole("run_no").notNull(),
    agent: text("agent").notNull(),
    tool: text("tool").notNull(),
    status: text("status").notNull(),
    /** The reviews that it was sent to, escalations included, separated by tabs. Null if nobody was asked. */
    reviews: text("reviews"),
    createdAt: whole("created_at").notNull(),
    dueAt: whole("due_at"),
    decisionSeq: whole("decision_seq"),
    /** Null while the call is stored as its entry alone. Read it through `callText`. */
    doc: text("doc"),
  },
  (table) => [
    index("calls_due").on(table.dueAt).where(sql`due_at is not null`),
    index("calls_unsettled").on(table.createdAt).where(sql`status = 'claimed'`),
    index("calls_pending").on(table.createdAt).where(sql`status = 'pending'`),
    index("calls_pending_by_review")
      .using("gin", sql`string_to_array(reviews, E'\\t')`)
      .where(sql`status = 'pending'`),
    index("calls_asked").on(table.createdAt).where(sql`reviews is not null`),
  ],
);

/** A row of `calls` as the text that `parseCall` reads. Null only if someone has tampered with the log. */
export const callText = sql<
  string | null
>`coalesce(doc, (select entry from audit_entries where seq = decision_seq))`;

export const runs = pgTable(
  "runs",
  {
    key: name("key").primaryKey(),
    no: whole("no").notNull(),
    user: name("user_id"),
    parent: name("parent"),
    /** Set where the parent is another agent's. */
    parentAgent: name("parent_agent"),
    /** The start of the keys of all its calls. */
    callPrefix: text("call_prefix").notNull(),
    doc: text("doc").notNull(),
  },
  (table) => [
    index("runs_by_user").on(table.user).where(sql`user_id is not null`),
    index("runs_by_parent").on(table.parent).where(sql`parent is not null`),
    index("runs_by_parent_agent").on(table.parentAgent).where(sql`parent_agent is not null`),
  ],
);

export const kills = pgTable(
  "kills",
  {
    key: name("key").primaryKey(),
    id: text("id").notNull(),
    state: text("state", { enum: ["cancelling", "active", "resumed"] }).notNull(),
    doc: text("doc").notNull(),
  },
  (table) => [index("kills_by_id").on(table.id), index("kills_by_state").on(table.state)],
);

const keyed = () => ({ key: name("key").primaryKey(), doc: text("doc").notNull() });

/** Running totals of limits, and counts of pending requests. */
export const counters = pgTable("counters", keyed());

export const meters = pgTable("meters", keyed());

/** What was already done once: steps charged, calls rejected, Slack requests handled. */
export const receipts = pgTable("receipts", keyed());
