import { once } from "node:events";
import type { Writable } from "node:stream";
import type { StreamEvent } from "../api/contract.ts";
import type { Entry } from "../audit/entry.ts";
import type { Principal } from "../policy/types.ts";
import type { Core } from "../service/core.ts";
import { eventFor } from "./audience.ts";
import { notableAfter, PAGE } from "./notable.ts";

const HEARTBEAT_MS = 5000;
/** A listener that reads nothing for this long is dropped. It can resume from its last event. */
const STALLED_MS = 10_000;

/** Writes the events after `cursor` to `out` as server-sent events, until `out` closes or `listener` throws. */
export function streamEvents(core: Core, listener: () => Principal, cursor: number, out: Writable): void {
  const principal = listener();
  let sent = cursor;
  let turn = Promise.resolve();

  async function write(text: string): Promise<void> {
    if (out.writable && !out.write(text))
      await once(out, "drain", { signal: AbortSignal.timeout(STALLED_MS) });
  }

  const send = (seq: number, event: StreamEvent): Promise<void> =>
    write(`id: ${seq}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);

  async function forward(entries: Entry[]): Promise<void> {
    for (const entry of entries) {
      if (entry.seq <= sent) continue;
      sent = entry.seq;
      const event = await eventFor(core.db.orm, core.policy(), principal, entry);
      if (event) await send(entry.seq, event);
    }
  }

  /** One thing at a time, so that events keep the log's order while one waits for a query. */
  function inTurn(work: () => Promise<void>): void {
    turn = turn.then(() => (out.writable ? work() : undefined)).catch(() => void out.destroy());
  }

  const unsubscribe = core.feed.subscribe((entries) => inTurn(() => forward(entries)));
  inTurn(async () => {
    await send(cursor, { type: "ready" });
    for (let more = true; more && out.writable; ) {
      const missed = await notableAfter(core.db.orm, sent);
      await forward(missed);
      more = missed.length === PAGE;
    }
  });
  const heartbeat = setInterval(() => {
    inTurn(async () => {
      listener();
      // A replica that cannot see the log would miss a kill, so it must not pass for a quiet one.
      if (!core.feed.current()) throw new Error("The feed is behind.");
      await write(": alive\n\n");
    });
  }, HEARTBEAT_MS);
  out.once("close", () => {
    unsubscribe();
    clearInterval(heartbeat);
  });
}
