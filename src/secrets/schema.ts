import { pgTable, text } from "drizzle-orm/pg-core";

/** Keys sealed under `COUNTERSIGN_SECRET`. */
export const sealedKeys = pgTable("sealed_keys", {
  name: text("name").primaryKey(),
  sealed: text("sealed").notNull(),
});
