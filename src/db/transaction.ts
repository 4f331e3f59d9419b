import { sql } from "drizzle-orm";
import type { Orm } from "./database.ts";

/** A short transaction. Postgres ends it if this process freezes, so that its locks hold nobody up. */
export function briefly<T>(orm: Orm, work: (tx: Orm) => Promise<T>): Promise<T> {
  return orm.transaction(async (tx) => {
    await tx.execute(sql`set local idle_in_transaction_session_timeout = '3s'`);
    return work(tx);
  });
}
