import Fastify, { type onRequestHookHandler } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import { compile, type ZodType } from "zod";
import { Waiters } from "../approvals/waiters.ts";
import { Refusal } from "../errors.ts";
import { parseJson } from "../json/parse.ts";
import { createMetrics } from "../metrics/metrics.ts";
import type { Core } from "../service/core.ts";
import type { Slack } from "../slack/start.ts";
import type { Api } from "./api.ts";
import { createGate } from "./authenticate.ts";
import { drainOnClose } from "./drain.ts";
import { LIMITS } from "./limits.ts";
import { describeApi } from "./openapi.ts";
import { invalid, sendProblem } from "./problems.ts";
import { auditRoutes } from "./routes/audit.ts";
import { budgetRoutes } from "./routes/budgets.ts";
import { decisionRoutes } from "./routes/decisions.ts";
import { eventRoutes } from "./routes/events.ts";
import { killRoutes } from "./routes/kills.ts";
import { healthRoutes, monitoringRoutes } from "./routes/operations.ts";
import { reviewRoutes } from "./routes/reviews.ts";
import { runRoutes } from "./routes/runs.ts";
import { statsRoutes } from "./routes/stats.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Every body is JSON, whatever it is labelled: `curl -d` calls it a form. */
function readBodiesAsJson(app: Api): void {
  app.removeAllContentTypeParsers();
  app.decorateRequest("bodyBytes", 0);
  app.addContentTypeParser("*", { parseAs: "buffer" }, (request, body: Buffer, done) => {
    request.bodyBytes = body.length;
    let value: unknown;
    try {
      value = body.length === 0 ? undefined : parseJson(utf8.decode(body));
    } catch (error) {
      return done(error instanceof Refusal ? error : new Refusal("invalid", "The body is not UTF-8."));
    }
    done(null, value);
  });
}

function requireKeys(app: Api, core: Core): void {
  const gate = createGate(core.policy, core.now);
  app.decorateRequest("principal");
  app.addHook("onRoute", (route) => {
    const { roles = [] } = route.config ?? {};
    const admit: onRequestHookHandler = (request, _, done) => {
      request.principal = gate(request.headers.authorization, roles);
      done();
    };
    route.onRequest = [admit, route.onRequest ?? []].flat();
  });
}

export async function createServer(core: Core, slack: Slack): Promise<Api> {
  const app: Api = Fastify({
    bodyLimit: LIMITS.bodyBytes,
    requestTimeout: 30_000,
    routerOptions: { maxParamLength: 12 * LIMITS.idLength },
    frameworkErrors: (error, _, reply) => sendProblem(error, reply, core.log),
  }).withTypeProvider<ZodTypeProvider>();
  app.setValidatorCompiler<ZodType>(({ schema }) => {
    const compiled = compile(schema);
    return (input) => {
      const { success, data, error } = compiled.safeParse(input);
      return success ? { value: data } : { error: invalid(error) };
    };
  });
  // Response schemas type the handlers and describe the API; the tests check real answers against them.
  app.setSerializerCompiler(() => (answer) => JSON.stringify(answer));
  app.setErrorHandler((error, _, reply) => sendProblem(error, reply, core.log));
  app.setNotFoundHandler(() => {
    throw new Refusal("not_found", "There is no such endpoint. /openapi.json lists them.");
  });

  const waiters = new Waiters(core.feed);
  const metrics = createMetrics(core, slack, waiters);
  app.addHook("preClose", async () => waiters.release());
  drainOnClose(app, core.log);

  await describeApi(app);
  healthRoutes(app, core, slack);
  slack.routes(app);
  await app.register(async (keyed: Api) => {
    requireKeys(keyed, core);
    readBodiesAsJson(keyed);
    decisionRoutes(keyed, core, waiters, metrics);
    reviewRoutes(keyed, core, slack);
    runRoutes(keyed, core);
    budgetRoutes(keyed, core);
    killRoutes(keyed, core);
    eventRoutes(keyed, core);
    auditRoutes(keyed, core);
    statsRoutes(keyed, core);
    monitoringRoutes(keyed, core, metrics);
  });
  return app;
}
