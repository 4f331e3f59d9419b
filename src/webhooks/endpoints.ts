// Each webhook has its own cursor in the log. With a shared one, a replica whose policy lacks a webhook would
// move past that webhook's events during a roll-out.
import { hash } from "node:crypto";
import { and, eq, inArray, lt } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { briefly } from "../db/transaction.ts";
import { cursors } from "../events/schema.ts";
import type { Webhook } from "../policy/types.ts";
import { webhookEndpoints as endpoints, webhookDeliveries } from "./schema.ts";

export const FORGET_AFTER_MS = 3_600_000;

export function cursorName(webhook: string): string {
  return `webhook:${webhook}`;
}

/**
 * Notes that these webhooks are in use; a new one starts after entry `from`. One that no replica has had for an
 * hour is forgotten, so that it neither holds up pruning nor gets old events if it is added again.
 */
export function register(orm: Orm, names: string[], from: number, now: number): Promise<void> {
  return briefly(orm, async (tx) => {
    // In one order, so that replicas cannot deadlock.
    for (const name of names.toSorted()) {
      await tx
        .insert(endpoints)
        .values({ name, since: from, seenAt: now })
        .onConflictDoUpdate({ target: endpoints.name, set: { seenAt: now } });
      await tx
        .insert(cursors)
        .values({ name: cursorName(name), seq: from })
        .onConflictDoNothing();
    }
    const unused = await tx
      .delete(endpoints)
      .where(lt(endpoints.seenAt, now - FORGET_AFTER_MS))
      .returning();
    if (unused.length === 0) return;
    const forgotten = unused.map(({ name }) => name);
    await tx.delete(cursors).where(inArray(cursors.name, forgotten.map(cursorName)));
    await tx.delete(webhookDeliveries).where(inArray(webhookDeliveries.webhook, forgotten));
  });
}

/** The entry after which a webhook's events begin. A forgotten one has none until it is registered again. */
export async function startOf(orm: Orm, name: string): Promise<number> {
  const [endpoint] = await orm.select().from(endpoints).where(eq(endpoints.name, name));
  return endpoint?.since ?? Number.POSITIVE_INFINITY;
}

export async function markGone(tx: Orm, { name, url }: Webhook): Promise<void> {
  await tx
    .update(endpoints)
    .set({ gone: hash("sha256", url) })
    .where(eq(endpoints.name, name));
}

/** Whether this URL has answered 410. Another URL, or another name, starts afresh. */
export async function isGone(orm: Orm, { name, url }: Webhook): Promise<boolean> {
  return (
    (await orm.$count(endpoints, and(eq(endpoints.name, name), eq(endpoints.gone, hash("sha256", url))))) > 0
  );
}
