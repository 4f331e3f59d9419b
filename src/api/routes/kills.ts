import { z } from "zod";
import { kill, noMatch, resume } from "../../kills/operations.ts";
import { activeKills } from "../../kills/queries.ts";
import type { Core } from "../../service/core.ts";
import type { Api } from "../api.ts";
import { actorOf } from "../authenticate.ts";
import { id } from "../contract.ts";
import { killAnswer, killRecord, killRequest } from "../operator-contract.ts";
import { decisionRecordOf, killRecordOf } from "../records.ts";

export function killRoutes(app: Api, core: Core): void {
  app.post(
    "/v1/kills",
    {
      config: { roles: ["operator"] },
      schema: {
        summary: "Halt a run, an agent, a user, a tool or everything",
        body: killRequest,
        response: { 200: killAnswer },
      },
    },
    async ({ principal, body: { must_match, ...order } }) => {
      // The policy lists every agent and tool, but a run or a user may simply not have been seen yet.
      const mustMatch = must_match ?? (order.scope === "agent" || order.scope === "tool");
      const result = await kill(core, { ...order, mustMatch, by: actorOf(principal) });
      const { already, matched, near } = result;
      return {
        ...killRecordOf(result.kill),
        already,
        matched,
        warning: matched ? undefined : `${noMatch(result.kill, near)} It will be halted if it appears.`,
        unreported: result.unreported.map((call) => decisionRecordOf(core.policy(), call)),
      };
    },
  );

  app.get(
    "/v1/kills",
    {
      config: { roles: ["operator"] },
      schema: { summary: "List what is halted", response: { 200: z.object({ kills: z.array(killRecord) }) } },
    },
    async () => ({ kills: (await activeKills(core.db.orm)).map(killRecordOf) }),
  );

  app.delete(
    "/v1/kills/:id",
    {
      config: { roles: ["operator"] },
      schema: {
        summary: "Resume; cancelled requests stay cancelled",
        params: z.object({ id }),
        response: { 200: killRecord },
      },
    },
    async ({ principal, params }) =>
      killRecordOf((await resume(core, { id: params.id, by: actorOf(principal) })).kill),
  );
}
