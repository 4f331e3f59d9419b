import { sql } from "drizzle-orm";
import type { Orm } from "./database.ts";

/** Until the transaction ends. Going through pg_settings skips those that an older Postgres lacks. */
async function lift(tx: Orm, names: string[]): Promise<void> {
  await tx.execute(sql`select set_config(name, '0', true) from pg_settings where name in ${names}`);
}

/** For work whose length grows with the data, on a server whose administrator has set limits. */
export function liftTimeLimits(tx: Orm): Promise<void> {
  return lift(tx, ["statement_timeout", "lock_timeout", "transaction_timeout"]);
}

/** For a transaction that waits for a disk or another database between its statements. */
export function allowPauses(tx: Orm): Promise<void> {
  return lift(tx, ["idle_in_transaction_session_timeout"]);
}
