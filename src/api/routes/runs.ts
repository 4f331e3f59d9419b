import { z } from "zod";
import { chargeStep } from "../../budgets/operations.ts";
import { toolLists } from "../../guard/tool-lists.ts";
import { registerRuns } from "../../runs/register.ts";
import type { Core } from "../../service/core.ts";
import type { Api } from "../api.ts";
import { agentOf } from "../authenticate.ts";
import { agentAnswer, id, runsAnswer, runsRequest, stepAnswer, stepRequest } from "../contract.ts";

export function runRoutes(app: Api, core: Core): void {
  app.post(
    "/v1/runs/:run_id/steps",
    {
      config: { roles: ["agent"] },
      schema: {
        summary: "Charge one model step",
        params: z.object({ run_id: id }),
        body: stepRequest,
        response: { 200: stepAnswer },
      },
    },
    ({ principal, params, body }) => chargeStep(core, agentOf(core.policy(), principal), params.run_id, body),
  );

  app.post(
    "/v1/runs",
    {
      config: { roles: ["agent"] },
      schema: {
        summary: "Make runs known, and learn which are halted",
        body: runsRequest,
        response: { 200: runsAnswer },
      },
    },
    async ({ principal, body }) => ({
      runs: await registerRuns(core, agentOf(core.policy(), principal), body.runs),
    }),
  );

  app.get(
    "/v1/agent",
    {
      config: { roles: ["agent"] },
      schema: { summary: "The tools that this key's agent may use", response: { 200: agentAnswer } },
    },
    async ({ principal }) => {
      const { name, mode, tools, guard } = agentOf(core.policy(), principal);
      const refused = toolLists(guard);
      return { name, mode, tools: [...tools].filter((tool) => guard.action === "log" || !refused(tool)) };
    },
  );
}
