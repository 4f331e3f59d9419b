import { getCalls } from "../approvals/queries.ts";
import type { Orm } from "../db/database.ts";
import { briefly } from "../db/transaction.ts";
import { consume } from "../events/consume.ts";
import { PAGE } from "../events/notable.ts";
import type { Webhook } from "../policy/types.ts";
import type { Core } from "../service/core.ts";
import { enqueueNotice } from "../slack/outbox/notices.ts";
import { escaped } from "../slack/text.ts";
import { cursorName, isGone, markGone, startOf } from "./endpoints.ts";
import { eventOf } from "./events.ts";
import { type Delivery, enqueueEvents, leaseDue, postpone, remove } from "./outbox.ts";
import { post } from "./post.ts";
import { GIVE_UP_AFTER_MS, retryDelay } from "./retry.ts";
import { signedHeaders, signersOf } from "./signing.ts";

const AT_ONCE = 10;

/** At most once a day for each webhook and trouble. */
async function alert(core: Core, tx: Orm, webhook: Webhook, trouble: string): Promise<void> {
  const text = `Webhook ${webhook.name} ${trouble}`;
  core.log.error({ webhook: webhook.name }, text);
  const channel = core.policy().onCall?.channel;
  const key = `${text} ${new Date(core.now()).toDateString()}`;
  if (channel) await enqueueNotice(tx, { key, channel, text: escaped(text) }, core.now());
}

/** Turns the next entries of the log into messages. True if more may be waiting. */
async function fill(core: Core, webhook: Webhook): Promise<boolean> {
  const handled = await consume(core.db.orm, cursorName(webhook.name), async (tx, entries) => {
    const since = await startOf(tx, webhook.name);
    const wanted = entries.filter((entry) => entry.seq > since && eventOf(entry) !== undefined);
    const callIds = wanted.flatMap((entry) => (entry.id && entry.run_id ? entry.id : []));
    const calls = callIds.length > 0 ? await getCalls(tx, callIds) : [];
    const metadata = new Map(calls.map((call) => [call.id, call.metadata]));
    const events = wanted.flatMap((entry) => eventOf(entry, metadata.get(entry.id ?? "")) ?? []);
    await enqueueEvents(tx, [webhook], events, core.now());
  });
  return handled === PAGE;
}

async function deliver(
  core: Core,
  webhook: Webhook,
  delivery: Delivery,
  stopping: AbortSignal,
): Promise<void> {
  const { orm } = core.db;
  const { id, body, attempts } = delivery;
  const headers = signedHeaders(signersOf(webhook, core.env), id, body, core.now());
  const { status, problem, retryAfterMs } = await post(webhook.url, headers, body, stopping);
  if (!problem) return remove(orm, [delivery]);
  // Cut short by this replica's shutdown, so another may take it at once.
  if (stopping.aborted) return postpone(orm, delivery, core.now());

  const gone = status === 410;
  if (!gone && core.now() - delivery.createdAt < GIVE_UP_AFTER_MS) {
    core.log.warn({ webhook: webhook.name, id, attempts, problem }, "a webhook failed and will be retried");
    return postpone(orm, delivery, core.now() + retryDelay(attempts, Math.random(), retryAfterMs));
  }
  await briefly(orm, async (tx) => {
    if (gone) await markGone(tx, webhook);
    await remove(tx, [delivery]);
    const trouble = gone
      ? "answered 410 Gone and gets no more messages. To start again, change its url or its name in the policy."
      : `lost messages: its receiver refused them for three days (${problem}). The audit log has every event.`;
    await alert(core, tx, webhook, trouble);
  });
}

/** One pass for one webhook. True if there may be more to do at once. */
export async function sendOnce(core: Core, webhook: Webhook, stopping: AbortSignal): Promise<boolean> {
  const { orm } = core.db;
  const behind = await fill(core, webhook);
  // A reloaded policy may name a secret that this replica lacks. Then the messages wait, unleased.
  signersOf(webhook, core.env);
  const due = await leaseDue(orm, webhook.name, core.now(), AT_ONCE);
  if (due.length === 0) return behind;

  if (await isGone(orm, webhook)) await remove(orm, due);
  else {
    // All are waited for, so that none is still under way when a failed pass ends.
    const sent = await Promise.allSettled(due.map((delivery) => deliver(core, webhook, delivery, stopping)));
    for (const outcome of sent) if (outcome.status === "rejected") throw outcome.reason;
  }
  return behind || due.length === AT_ONCE;
}
