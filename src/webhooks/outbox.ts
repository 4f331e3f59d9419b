import { hash } from "node:crypto";
import { and, count, eq, inArray, lte, min, sql } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import type { Webhook } from "../policy/types.ts";
import type { WebhookEvent } from "./events.ts";
import { webhookDeliveries as deliveries } from "./schema.ts";

export type Delivery = typeof deliveries.$inferSelect;

/** Longer than an attempt can take. When it ends, the replica that held it is taken to be dead. */
export const LEASE_MS = 30_000;

/** Queues each event for the webhooks that listen to it. */
export async function enqueueEvents(
  tx: Orm,
  webhooks: readonly Webhook[],
  events: WebhookEvent[],
  now: number,
): Promise<void> {
  const rows = events.flatMap(({ key, topic, type, timestamp, data }) =>
    webhooks
      .filter((webhook) => webhook.events.includes(topic))
      .map(({ name }) => ({
        id: `msg_${hash("sha256", `${name}\n${key}`, "hex").slice(0, 32)}`,
        webhook: name,
        body: JSON.stringify({ type, timestamp, data }),
        dueAt: now,
        createdAt: now,
      })),
  );
  if (rows.length > 0) await tx.insert(deliveries).values(rows).onConflictDoNothing();
}

/** One statement, so no lock outlives it: what keeps other replicas away is the later `dueAt`. */
export function leaseDue(orm: Orm, webhook: string, now: number, limit: number): Promise<Delivery[]> {
  const due = orm
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(and(eq(deliveries.webhook, webhook), lte(deliveries.dueAt, now)))
    .orderBy(deliveries.dueAt)
    .limit(limit)
    .for("update", { skipLocked: true });
  return orm
    .update(deliveries)
    .set({ dueAt: now + LEASE_MS, attempts: sql`${deliveries.attempts} + 1` })
    .where(sql`${deliveries.id} = any(array(${due}))`)
    .returning();
}

/** Does nothing if the lease ran out and another replica has made an attempt since. */
export async function postpone(orm: Orm, { id, attempts }: Delivery, dueAt: number): Promise<void> {
  await orm
    .update(deliveries)
    .set({ dueAt })
    .where(and(eq(deliveries.id, id), eq(deliveries.attempts, attempts)));
}

export async function remove(orm: Orm, finished: Delivery[]): Promise<void> {
  const ids = finished.map((delivery) => delivery.id);
  if (ids.length > 0) await orm.delete(deliveries).where(inArray(deliveries.id, ids));
}

/** How many messages wait, and for how long the oldest has. */
export async function webhookLag(orm: Orm, now: number): Promise<{ waiting: number; lagMs: number }> {
  const [row] = await orm.select({ waiting: count(), oldest: min(deliveries.createdAt) }).from(deliveries);
  return { waiting: row?.waiting ?? 0, lagMs: Math.max(0, now - (row?.oldest ?? now)) };
}
