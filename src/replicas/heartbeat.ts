import { hostname } from "node:os";
import { eq, gt, lt, sql } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import type { Core } from "../service/core.ts";
import { type Loop, startLoop } from "../service/loop.ts";
import { within } from "../service/within.ts";
import { enqueueNotice } from "../slack/outbox/notices.ts";
import { replicas } from "./schema.ts";

const EVERY_MS = 5000;
const LEAVE_MS = 2000;
const GONE_AFTER_MS = 20_000;
/** Replicas may differ for this long while a new policy is rolled out. */
const ROLLOUT_MS = 60_000;

type Replica = typeof replicas.$inferSelect;

export function liveReplicas(orm: Orm, now: number): Promise<Replica[]> {
  return orm
    .select()
    .from(replicas)
    .where(gt(replicas.seenAt, now - GONE_AFTER_MS))
    .orderBy(replicas.since);
}

/** The replicas' policies and since when they have differed, once that has lasted longer than a rollout. */
function disagreement(live: Replica[], now: number): { policies: string[]; since: number } | undefined {
  const policies = [...new Set(live.map((replica) => replica.policy))].sort();
  const since = Math.max(...live.map((replica) => replica.since));
  return policies.length > 1 && now - since > ROLLOUT_MS ? { policies, since } : undefined;
}

/** Says that this replica is alive and on which policy, and tells on-call once if the others are on another. */
export async function beat(core: Core): Promise<void> {
  const { orm } = core.db;
  const { hash: policy, onCall } = core.policy();
  const now = core.now();
  const since = sql`case when ${replicas.policy} = ${policy} then ${replicas.since} else ${now} end`;
  await orm
    .insert(replicas)
    .values({ id: core.ledger.replica, host: hostname(), policy, since: now, seenAt: now })
    .onConflictDoUpdate({ target: replicas.id, set: { policy, since, seenAt: now } });
  await orm.delete(replicas).where(lt(replicas.seenAt, now - 100 * GONE_AFTER_MS));

  const split = disagreement(await liveReplicas(orm, now), now);
  if (!split) return;
  core.log.warn({ policies: split.policies }, "replicas are on different policies");
  if (!onCall) return;
  const text = `Replicas are on different policies (${split.policies.join(", ")}), so one call can get different answers. Give each the same file and send it SIGHUP. \`countersign doctor\` lists them.`;
  await enqueueNotice(orm, { key: `policies:${split.since}`, channel: onCall.channel, text }, now);
}

export function startHeartbeat(core: Core): Loop {
  const loop = startLoop("heartbeat", EVERY_MS, core.log, () => beat(core));
  return {
    wake: loop.wake,
    async stop() {
      await loop.stop();
      // Left behind, the row only lingers until it counts as gone.
      const leaving = core.db.orm.delete(replicas).where(eq(replicas.id, core.ledger.replica));
      await within(LEAVE_MS, leaving.execute()).catch(() => {});
    },
  };
}
