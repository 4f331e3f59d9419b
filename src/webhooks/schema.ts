import { bigint, index, integer, pgTable, text } from "drizzle-orm/pg-core";

const time = (name: string) => bigint(name, { mode: "number" }).notNull();

export const webhookEndpoints = pgTable("webhook_endpoints", {
  name: text("name").primaryKey(),
  /** When a replica last had it in its policy. */
  seenAt: time("seen_at"),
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
    dueAt: time("due_at"),
    createdAt: time("created_at"),
  },
  (table) => [index("webhook_deliveries_due").on(table.webhook, table.dueAt)],
);
