import { App } from "@slack/bolt";
import type { FastifyInstance } from "fastify";
import type { Person } from "../approvals/call.ts";
import { Refusal } from "../errors.ts";
import type { Core } from "../service/core.ts";
import { startLoop } from "../service/loop.ts";
import { within } from "../service/within.ts";
import { clientOptions, sdkLogger } from "./connection/client.ts";
import { httpTransport } from "./connection/http.ts";
import { socketTransport } from "./connection/socket.ts";
import type { Transport } from "./connection/transport.ts";
import { workspaceCheck } from "./connection/workspace-check.ts";
import { createContext, type SlackContext } from "./context.ts";
import { registerHome } from "./home/index.ts";
import { registerOnCall } from "./on-call/index.ts";
import { createOutbox } from "./outbox/outbox.ts";
import { registerReview } from "./review/index.ts";

const OUTBOX_POLL_MS = 250;
const IDENTIFY_EVERY_MS = 2000;
const PERSON_MS = 900;
const DRAIN_MS = 8000;

export interface Slack {
  /** Adds `/slack/events` in HTTP mode. */
  routes(app: FastifyInstance): void;
  /** From an id or an email address. Null, within a second, when Slack cannot say who they are. */
  person(user: string): Promise<Person | null>;
  connected(): boolean;
  /** Failures since the start, by Slack's error code. */
  errors: Map<string, number>;
  /** Waits for the handlers and writes under way. */
  stop(): Promise<void>;
}

/** Returns at once. It connects in the background and keeps trying, whatever Slack does. */
export function startSlack(core: Core): Slack {
  const errors = new Map<string, number>();
  const ctx = createContext(core, errors);
  let identified = false;
  const transport = chooseTransport(ctx, () => identified);
  const handlers = new Set<Promise<void>>();
  const stopHome = registerHandlers(ctx, transport, handlers);
  transport.start();

  // Known ahead of the first click, which has only three seconds.
  const identify = startLoop("slack workspace", IDENTIFY_EVERY_MS, core.log, async () => {
    ctx.directory.workspace().then(
      () => {
        identified = true;
      },
      (error) => ctx.report(error, "identify the workspace"),
    );
  });
  const outbox = createOutbox(ctx, () => delivery.wake());
  const delivery = startLoop("slack outbox", OUTBOX_POLL_MS, core.log, outbox.runOnce);
  const unsubscribe = core.feed.subscribe(delivery.wake);

  return {
    errors,
    routes: transport.routes,
    connected: transport.connected,
    async person(user) {
      const lookUp = ctx.directory.userId(user).then(ctx.directory.person, () => null);
      const found = (await within(PERSON_MS, lookUp))?.value;
      return found && !(found.failed && found.barred) ? found : null;
    },
    async stop() {
      unsubscribe();
      stopHome();
      const answered = async (): Promise<void> => {
        // The socket stays open for their acknowledgements.
        while (handlers.size > 0) await Promise.allSettled(handlers);
      };
      await within(DRAIN_MS, Promise.all([identify.stop(), delivery.stop(), outbox.stop(), answered()]));
      await transport.stop();
      await within(DRAIN_MS, answered());
    },
  };
}

function chooseTransport(ctx: SlackContext, identified: () => boolean): Transport {
  const { SLACK_BOT_TOKEN, SLACK_APP_TOKEN, SLACK_SIGNING_SECRET } = ctx.core.env;
  if (!SLACK_BOT_TOKEN) {
    throw new Refusal("invalid", "SLACK_BOT_TOKEN is not set. It is the Slack app's xoxb- token.");
  }
  if (SLACK_APP_TOKEN) return socketTransport(ctx, SLACK_APP_TOKEN);
  if (SLACK_SIGNING_SECRET) return httpTransport(ctx, SLACK_SIGNING_SECRET, identified);
  throw new Refusal(
    "invalid",
    "Set SLACK_APP_TOKEN (Socket Mode) or SLACK_SIGNING_SECRET (HTTP), or no click can reach Countersign.",
  );
}

function registerHandlers(
  ctx: SlackContext,
  { receiver }: Transport,
  running: Set<Promise<void>>,
): () => void {
  const { env, log } = ctx.core;
  const app = new App({
    receiver,
    // Given a token instead, Bolt would call Slack at once and end the process if that failed.
    authorize: async () => ({ botToken: env.SLACK_BOT_TOKEN }),
    clientOptions: clientOptions(env, log),
    logger: sdkLogger(log),
    convoStore: false,
    ignoreSelf: false,
  });
  app.error(async (error) => ctx.report(error.original ?? error, "handle an interaction"));
  app.use(async ({ next }) => {
    const handler = next();
    running.add(handler);
    await handler.finally(() => running.delete(handler));
  });
  app.use(workspaceCheck(ctx));
  registerReview(app, ctx);
  registerOnCall(app, ctx);
  return registerHome(app, ctx);
}
