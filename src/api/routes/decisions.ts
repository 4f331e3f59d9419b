import { z } from "zod";
import { report, visibleTo, withdraw } from "../../approvals/finish.ts";
import { getCall, isCallId, listCalls, noSuchCall } from "../../approvals/queries.ts";
import { requestDecision } from "../../approvals/request-decision.ts";
import type { Waiters } from "../../approvals/waiters.ts";
import type { Metrics } from "../../metrics/metrics.ts";
import type { Principal } from "../../policy/types.ts";
import type { Core } from "../../service/core.ts";
import type { Api } from "../api.ts";
import { agentOf, principalOf } from "../authenticate.ts";
import {
  cancelRequest,
  decisionAnswer,
  decisionRecord,
  decisionRequest,
  resultRequest,
} from "../contract.ts";
import { LIMITS } from "../limits.ts";
import { decisionsPage, decisionsQuery } from "../operator-contract.ts";
import { decisionRecordOf } from "../records.ts";

export const byId = z.object({ id: z.string() });
const waitQuery = z.object({ wait: z.coerce.number().min(0).max(LIMITS.waitSeconds).optional() });

function laneOf({ role, name }: Principal): string {
  return role === "agent" ? `agent:${name}` : "urgent";
}

export function decisionRoutes(app: Api, core: Core, waiters: Waiters, metrics: Metrics): void {
  app.post(
    "/v1/decisions",
    {
      config: { roles: ["agent"] },
      schema: {
        summary: "Ask whether a tool call may run, and claim it if so",
        querystring: waitQuery,
        body: decisionRequest,
        response: { 200: decisionAnswer },
      },
    },
    ({ principal, headers, socket, body, bodyBytes, query: { wait = 0 } }) => {
      const started = performance.now();
      const caller = {
        agent: agentOf(core.policy(), principal),
        agentNow: () => agentOf(core.policy(), principalOf(core.policy(), headers.authorization)),
        socket,
        bytes: bodyBytes,
      };
      return requestDecision(core, waiters, caller, body, wait * 1000).then((answer) => {
        // The time that people take to answer is not the service's latency.
        const waited = wait > 0 && answer.code !== "allowed";
        metrics.decided(principal.name, answer, waited ? undefined : performance.now() - started);
        return answer;
      });
    },
  );

  app.get(
    "/v1/decisions",
    {
      config: { roles: ["operator"] },
      schema: {
        summary: "List pending or unreported calls, oldest first",
        querystring: decisionsQuery,
        response: { 200: decisionsPage },
      },
    },
    async ({ query }) => {
      const calls = await listCalls(core.db.orm, query);
      const next = calls.length === query.limit ? (calls.at(-1)?.id ?? null) : null;
      return { decisions: calls.map((call) => decisionRecordOf(core.policy(), call)), next };
    },
  );

  app.get(
    "/v1/decisions/:id",
    {
      config: { roles: ["agent", "operator"] },
      schema: {
        summary: "Read a stored call; this never claims it",
        params: byId,
        response: { 200: decisionRecord },
      },
    },
    async ({ principal, params }) =>
      decisionRecordOf(core.policy(), visibleTo(principal, await getCall(core.db.orm, params.id))),
  );

  app.post(
    "/v1/decisions/:id/result",
    {
      config: { roles: ["agent", "operator"] },
      schema: {
        summary: "Report how a claimed call went",
        params: byId,
        body: resultRequest,
        response: { 200: decisionRecord },
      },
    },
    async ({ principal, params: { id }, body }) => {
      if (!isCallId(id)) throw noSuchCall();
      const agent = principal.role === "agent" ? principal.name : (await getCall(core.db.orm, id))?.agent;
      const result = {
        outcome: body.outcome,
        summary: body.summary && (await core.guard(agent).mask(body.summary)),
      };
      const call = await core.ledger.submit({
        lane: laneOf(principal),
        weight: result.summary?.length,
        apply: (books) => report(books, principal, id, result),
      });
      return decisionRecordOf(core.policy(), call);
    },
  );

  app.post(
    "/v1/decisions/:id/cancel",
    {
      config: { roles: ["agent"] },
      schema: {
        summary: "Withdraw a request",
        params: byId,
        body: cancelRequest.nullish(),
        response: { 200: decisionRecord },
      },
    },
    async ({ principal, params: { id }, body }) => {
      if (!isCallId(id)) throw noSuchCall();
      const why = body?.reason && (await core.guard(principal.name).mask(body.reason));
      const call = await core.ledger.submit({
        lane: laneOf(principal),
        apply: (books) => withdraw(books, principal, id, why),
      });
      return decisionRecordOf(core.policy(), call);
    },
  );
}
