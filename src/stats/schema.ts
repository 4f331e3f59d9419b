import { pgTable, text } from "drizzle-orm/pg-core";

/** The weekly digests that some replica has dealt with, by their date in the policy's time zone. */
export const digests = pgTable("digests", { day: text("day").primaryKey() });
