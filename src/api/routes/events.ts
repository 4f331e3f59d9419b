import type { ServerResponse } from "node:http";
import { z } from "zod";
import { Refusal } from "../../errors.ts";
import { lastSeq } from "../../events/notable.ts";
import { streamEvents } from "../../events/stream.ts";
import type { Core } from "../../service/core.ts";
import type { Api } from "../api.ts";
import { actorOf, principalOf } from "../authenticate.ts";
import { streamEvent } from "../contract.ts";

const MOST_STREAMS = 5000;

export function eventRoutes(app: Api, core: Core): void {
  const streams = new Map<string, Set<ServerResponse>>();
  app.addHook("preClose", async () => {
    for (const open of streams.values()) for (const stream of open) stream.end();
  });

  app.get(
    "/v1/events",
    {
      config: { roles: ["agent", "operator"] },
      exposeHeadRoute: false,
      schema: {
        summary: "Kills, resumes, budget stops and reviews, as server-sent events",
        headers: z.looseObject({
          "last-event-id": z
            .string()
            .regex(/^\d{0,15}$/, "must be an event's id")
            .optional(),
        }),
        response: {
          200: {
            description: "Each event's data",
            content: { "text/event-stream": { schema: streamEvent } },
          },
        },
      },
    },
    async ({ principal, headers, raw: incoming }, reply) => {
      const open = streams.get(actorOf(principal).id) ?? new Set();
      streams.set(actorOf(principal).id, open);
      if (open.size >= MOST_STREAMS) {
        throw new Refusal(
          "rate_limited",
          `This ${principal.role} already has ${MOST_STREAMS} event streams on this replica.`,
        );
      }
      // An id past the end of the log, as after a restore, would hide the events up to it.
      const cursor = Math.min(
        Number(headers["last-event-id"] || Number.POSITIVE_INFINITY),
        await lastSeq(core.db.orm),
      );
      const out = reply.hijack().raw;
      if (incoming.socket.destroyed) return;
      out.writeHead(200, {
        "content-type": "text/event-stream",
        "cache-control": "no-store",
        "x-accel-buffering": "no",
        connection: "close",
      });
      open.add(out);
      out.once("close", () => open.delete(out));
      streamEvents(core, () => principalOf(core.policy(), incoming.headers.authorization), cursor, out);
    },
  );
}
