import { bigint, pgTable, text } from "drizzle-orm/pg-core";

/** How far each durable reader of the log has come. */
export const cursors = pgTable("cursors", {
  name: text("name").primaryKey(),
  seq: bigint("seq", { mode: "number" }).notNull(),
});
