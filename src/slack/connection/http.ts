import { HTTPReceiver } from "@slack/bolt";
import type { SlackContext } from "../context.ts";
import { sdkLogger } from "./client.ts";
import type { Transport } from "./transport.ts";

const PATH = "/slack/events";

/** Signed requests on the service's own port. `reachable` says whether the bot token has been accepted. */
export function httpTransport(ctx: SlackContext, signingSecret: string, reachable: () => boolean): Transport {
  const receiver = new HTTPReceiver({ signingSecret, endpoints: PATH, logger: sdkLogger(ctx.core.log) });
  return {
    receiver,
    start() {},
    routes(app) {
      app.register(async (scope) => {
        // Bolt checks the signature against the raw body, so nothing may read it first.
        scope.removeAllContentTypeParsers();
        scope.addContentTypeParser("*", (_request, _payload, done) => done(null));
        scope.post(PATH, { schema: { hide: true } as object }, (request, reply) => {
          reply.hijack();
          // Fastify matches more spellings of the path than Bolt, which throws on the others.
          request.raw.url = PATH;
          receiver.requestListener(request.raw, reply.raw);
        });
      });
    },
    connected: reachable,
    async stop() {},
  };
}
