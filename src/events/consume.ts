import { eq } from "drizzle-orm";
import type { Entry } from "../audit/entry.ts";
import type { Orm } from "../db/database.ts";
import { briefly } from "../db/transaction.ts";
import { notableAfter } from "./notable.ts";
import { cursors } from "./schema.ts";

/**
 * Hands the next notable entries to `handle`, in the transaction that moves the named cursor past them, so
 * each is handled once among all replicas. `handle` only writes outbox rows through `tx`. Returns how many.
 */
export async function consume(
  orm: Orm,
  name: string,
  handle: (tx: Orm, entries: Entry[]) => Promise<void>,
): Promise<number> {
  const named = eq(cursors.name, name);
  const [cursor] = await orm.select().from(cursors).where(named);
  if (!cursor) await orm.insert(cursors).values({ name, seq: 0 }).onConflictDoNothing();
  const from = cursor?.seq ?? 0;
  const entries = await notableAfter(orm, from);
  const last = entries.at(-1);
  if (!last) return 0;
  return briefly(orm, async (tx) => {
    const [held] = await tx.select().from(cursors).where(named).for("update", { skipLocked: true });
    if (held?.seq !== from) return 0;
    await handle(tx, entries);
    await tx.update(cursors).set({ seq: last.seq }).where(named);
    return entries.length;
  });
}
