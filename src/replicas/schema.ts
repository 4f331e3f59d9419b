import { bigint, pgTable, text } from "drizzle-orm/pg-core";

export const replicas = pgTable("replicas", {
  id: text("id").primaryKey(),
  host: text("host").notNull(),
  policy: text("policy").notNull(),
  /** When it took up this policy. */
  since: bigint("since", { mode: "number" }).notNull(),
  seenAt: bigint("seen_at", { mode: "number" }).notNull(),
});
