import { sql } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import { briefly } from "../../db/transaction.ts";
import { auditEntries } from "../../ledger/schema.ts";
import type { Core } from "../../service/core.ts";
import { type Loop, startLoop } from "../../service/loop.ts";
import { enqueueNotice } from "../../slack/outbox/notices.ts";
import { enqueueEvents } from "../../webhooks/outbox.ts";
import type { Entry } from "../entry.ts";
import { headOf, lastCheckpoint, rememberKey, storeCheckpoint } from "./store.ts";
import { type Checkpoint, checkpointView, openCheckpoint, signCheckpoint } from "./token.ts";

const CHECKPOINT_LOCK = 1668507497;
const POLL_MS = 5000;

/** Stored and queued in one transaction, so that none exists which the outside world will not get. */
async function publish(core: Core, tx: Orm, checkpoint: Checkpoint): Promise<void> {
  const { audit, onCall, webhooks } = core.policy();
  const { seq, token, at } = checkpoint;
  await storeCheckpoint(tx, checkpoint);
  const channel = audit.channel ?? onCall?.channel;
  const text = `Audit checkpoint at entry ${seq}, for \`countersign audit verify --checkpoint\`: \`${token}\``;
  if (channel) await enqueueNotice(tx, { key: token, channel, text }, at);
  const data = checkpointView(checkpoint);
  await enqueueEvents(
    tx,
    webhooks,
    [{ key: token, topic: "checkpoint", type: "checkpoint", timestamp: data.at, data }],
    at,
  );
}

/** Replicas take turns, and each then sees what the one before it stored. */
function inTurn<T>(orm: Orm, work: (tx: Orm) => Promise<T>): Promise<T> {
  return briefly(orm, async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(${CHECKPOINT_LOCK}::bigint)`);
    return work(tx);
  });
}

async function signHead(core: Core, tx: Orm): Promise<Checkpoint> {
  const last = await lastCheckpoint(tx, "checkpoint");
  const head = await headOf(tx);
  const fresh = signCheckpoint(core.keyring.signingKey, "checkpoint", head, core.now());
  const stored = last && openCheckpoint(last.token);
  if (stored?.hash === head.hash && stored.key === fresh.key) return stored;
  await publish(core, tx, fresh);
  return fresh;
}

/** Signs and publishes the head of the log, or gives its checkpoint if it already has one. */
export function checkpointNow(core: Core): Promise<Checkpoint> {
  return inTurn(core.db.orm, (tx) => signHead(core, tx));
}

async function firstEntryAt(orm: Orm): Promise<number> {
  const [first] = await orm
    .select({ entry: auditEntries.entry })
    .from(auditEntries)
    .orderBy(auditEntries.seq)
    .limit(1);
  return first ? Date.parse((JSON.parse(first.entry) as Entry).at) : Number.POSITIVE_INFINITY;
}

async function isDue(core: Core, orm: Orm): Promise<boolean> {
  const last = await lastCheckpoint(orm, "checkpoint");
  const since = last?.at ?? (await firstEntryAt(orm));
  if (core.now() - since < core.policy().audit.checkpointEveryMs) return false;
  return (await headOf(orm)).seq > (last?.seq ?? 0);
}

/** One pass: a checkpoint if the interval has passed and the log has grown. */
export async function checkpointIfDue(core: Core): Promise<Checkpoint | undefined> {
  if (!(await isDue(core, core.db.orm))) return undefined;
  return inTurn(core.db.orm, async (tx) => ((await isDue(core, tx)) ? signHead(core, tx) : undefined));
}

export async function startCheckpoints(core: Core): Promise<Loop> {
  await rememberKey(core.db.orm, core.keyring);
  return startLoop("checkpoints", POLL_MS, core.log, () => checkpointIfDue(core));
}
