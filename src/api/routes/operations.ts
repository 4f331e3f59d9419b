import { z } from "zod";
import { Refusal } from "../../errors.ts";
import type { Metrics } from "../../metrics/metrics.ts";
import { liveReplicas } from "../../replicas/heartbeat.ts";
import type { Core } from "../../service/core.ts";
import { within } from "../../service/within.ts";
import type { Slack } from "../../slack/start.ts";
import type { Api } from "../api.ts";

const READY_WITHIN_MS = 2000;

/** Open to all, so they say nothing that is not plain from outside. */
export function healthRoutes(app: Api, core: Core, slack: Slack): void {
  const alive = z.object({ status: z.literal("ok") });
  app.get(
    "/healthz",
    { schema: { summary: "The process is alive", security: [], response: { 200: alive } } },
    async () => ({
      status: "ok" as const,
    }),
  );

  // Shared, so that a flood of probes puts one command in the ledger's urgent lane and not thousands.
  let probe: Promise<void> | undefined;
  const ready = alive.extend({ slack: z.enum(["connected", "down"]) });
  app.get(
    "/readyz",
    { schema: { summary: "It can decide", security: [], response: { 200: ready } } },
    async () => {
      probe ??= core.ledger.ping().finally(() => {
        probe = undefined;
      });
      if (!(await within(READY_WITHIN_MS, probe)))
        throw new Refusal("unavailable", "The database does not answer.");
      return { status: "ok" as const, slack: slack.connected() ? ("connected" as const) : ("down" as const) };
    },
  );
}

export function monitoringRoutes(app: Api, core: Core, metrics: Metrics): void {
  app.get(
    "/metrics",
    { config: { roles: ["operator"] }, schema: { summary: "Prometheus metrics" } },
    async (_, reply) => reply.type(metrics.registry.contentType).send(await metrics.registry.metrics()),
  );

  const replicas = z.object({
    replicas: z.array(z.object({ id: z.string(), host: z.string(), policy: z.string() })),
  });
  app.get(
    "/v1/replicas",
    {
      config: { roles: ["operator"] },
      schema: { summary: "The running replicas and their policies", response: { 200: replicas } },
    },
    async () => {
      const live = await liveReplicas(core.db.orm, core.now());
      return { replicas: live.map(({ id, host, policy }) => ({ id, host, policy })) };
    },
  );
}
