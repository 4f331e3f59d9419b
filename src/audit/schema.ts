import { bigint, index, pgTable, text } from "drizzle-orm/pg-core";

const whole = (name: string) => bigint(name, { mode: "number" }).notNull();

/** `token` is the signed checkpoint; the other columns copy what queries filter on. */
export const auditCheckpoints = pgTable(
  "audit_checkpoints",
  {
    token: text("token").primaryKey(),
    kind: text("kind", { enum: ["checkpoint", "pruned"] }).notNull(),
    seq: whole("seq"),
    at: whole("at"),
  },
  (table) => [index("audit_checkpoints_by_seq").on(table.kind, table.seq)],
);

/** Every public key that the service has signed with. */
export const auditKeys = pgTable("audit_keys", {
  key: text("key").primaryKey(),
  /** A keyed hash of the key, so that someone who can only write to the database cannot add their own. */
  proof: text("proof").notNull(),
});
