import { setTimeout as sleep } from "node:timers/promises";
import { SocketModeReceiver } from "@slack/bolt";
import { within } from "../../service/within.ts";
import type { SlackContext } from "../context.ts";
import { classify } from "../failure.ts";
import { clientOptions, sdkLogger } from "./client.ts";
import { onRefresh } from "./refresh.ts";
import type { Transport } from "./transport.ts";

const HELLO_MS = 15_000;
const LONGEST_WAIT_MS = 3000;
const REFUSED_WAIT_MS = 10_000;

/** Socket Mode. It reconnects by its own loop: when the SDK's fails, it gives up and ends the process. */
export function socketTransport(ctx: SlackContext, appToken: string): Transport {
  const { env, log } = ctx.core;
  const receiver = new SocketModeReceiver({
    appToken,
    autoReconnectEnabled: false,
    logger: sdkLogger(log),
    installerOptions: { clientOptions: clientOptions(env, log) },
  });
  const { client } = receiver;
  const stopping = new AbortController();
  let connected = false;
  let reconnect = (): void => {};
  client.on("disconnected", () => {
    connected = false;
    reconnect();
  });
  // Starting again leaves the old socket open, until Slack closes it.
  onRefresh(client, () => reconnect());

  async function stayConnected(): Promise<void> {
    if (!(await within(HELLO_MS, client.start()))) {
      await within(LONGEST_WAIT_MS, client.disconnect());
      throw new Error("Slack did not greet the socket");
    }
    connected = true;
    log.info("connected to Slack");
    await new Promise<void>((resolve) => {
      reconnect = resolve;
    });
  }

  async function keepConnecting(): Promise<void> {
    let failures = 0;
    while (!stopping.signal.aborted) {
      const began = performance.now();
      let waitMs = 0;
      try {
        await stayConnected();
      } catch (error) {
        if (stopping.signal.aborted) return;
        ctx.report(error, "open a socket");
        const { kind, retryAfterMs = 0 } = classify(error);
        waitMs = kind === "needs_fix" ? REFUSED_WAIT_MS : retryAfterMs;
      }
      // A socket that Slack closes at once counts as a failure; a routine refresh reconnects with no wait.
      failures = performance.now() - began > HELLO_MS ? 0 : failures + 1;
      if (failures > 0) waitMs = Math.max(waitMs, Math.min(50 * 2 ** failures, LONGEST_WAIT_MS));
      await sleep(waitMs, undefined, { signal: stopping.signal }).catch(() => {});
    }
  }

  return {
    receiver,
    start: () => void keepConnecting(),
    routes() {},
    connected: () => connected,
    async stop() {
      stopping.abort();
      await within(connected ? LONGEST_WAIT_MS : 0, client.disconnect());
    },
  };
}
