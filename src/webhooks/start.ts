import { setMaxListeners } from "node:events";
import { lastSeq } from "../events/notable.ts";
import type { Core } from "../service/core.ts";
import { type Loop, startLoop } from "../service/loop.ts";
import { register } from "./endpoints.ts";
import { sendOnce } from "./sender.ts";
import { checkWebhookSecrets } from "./signing.ts";

const POLL_MS = 1000;
const REGISTER_EVERY_MS = 60_000;

/** Follows the log for every webhook in the policy, as that changes. Refuses to start without their secrets. */
export async function startWebhooks(core: Core): Promise<Loop> {
  checkWebhookSecrets(core.policy().webhooks, core.env);
  const stopping = new AbortController();
  // Every attempt under way listens.
  setMaxListeners(0, stopping.signal);
  /** A loop each, so that a receiver that hangs delays only its own messages. */
  const senders = new Map<string, Loop>();
  /** The last entry heard of before the policy gained a webhook. What came earlier is not that one's business. */
  let history = await lastSeq(core.db.orm);
  let registeredAt = Number.NEGATIVE_INFINITY;

  const names = (): string[] => core.policy().webhooks.map((webhook) => webhook.name);
  const hasNew = (): boolean => names().some((name) => !senders.has(name));

  function startSender(name: string): Loop {
    return startLoop(`webhook ${name}`, POLL_MS, core.log, async () => {
      const webhook = core.policy().webhooks.find((candidate) => candidate.name === name);
      return webhook && sendOnce(core, webhook, stopping.signal);
    });
  }

  async function followPolicy(): Promise<void> {
    const current = names();
    if (hasNew() || core.now() - registeredAt >= REGISTER_EVERY_MS) {
      await register(core.db.orm, current, history, core.now());
      registeredAt = core.now();
    }
    for (const name of current) if (!senders.has(name)) senders.set(name, startSender(name));
    for (const [name, sender] of senders) {
      if (current.includes(name)) continue;
      senders.delete(name);
      await sender.stop();
    }
  }

  await followPolicy();
  const supervisor = startLoop("webhooks", POLL_MS, core.log, followPolicy);
  function wake(): void {
    supervisor.wake();
    for (const sender of senders.values()) sender.wake();
  }
  const unsubscribe = core.feed.subscribe((entries) => {
    if (!hasNew()) history = entries.at(-1)?.seq ?? history;
    wake();
  });

  return {
    wake,
    async stop() {
      unsubscribe();
      stopping.abort();
      await supervisor.stop();
      await Promise.all([...senders.values()].map((sender) => sender.stop()));
    },
  };
}
