import { bigint, index, integer, pgTable, text } from "drizzle-orm/pg-core";

const whole = (name: string) => bigint(name, { mode: "number" }).notNull();

export const webhookEndpoints = pgTable("webhook_endpoints", {
  name: text("name").primaryKey(),
  /** It gets the entries after this one, even if its cursor is lost and starts over. */
  since: whole("since"),
  /** When a replica last had it in its policy. */
  seenAt: whole("seen_at"),
  /** The hash of the URL that answered 410. The URL itself may hold a token. */
  gone: text("gone"),
});

/** The outbox. A row goes once it is delivered or given up. */
export const webhookDeliveries = pgTable(
  "webhook_deliveries",
  {
    id: text("id").primaryKey(),
    webhook: text("webhook").notNull(),
    body: text("body").notNull(),
    attempts: integer("attempts").notNull().default(0),
    /** The next attempt, which is also the end of the lease on one under way. */
    dueAt: whole("due_at"),
    createdAt: whole("created_at"),
  },
  (table) => [index("webhook_deliveries_due").on(table.webhook, table.dueAt)],
);
