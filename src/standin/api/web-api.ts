import type { IncomingMessage, ServerResponse } from "node:http";
import { readBody, send } from "../http.ts";
import type { Fields } from "../json.ts";
import type { Traffic } from "../types.ts";
import { APP_TOKEN, BOT_TOKEN } from "../workspace/defaults.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Args, decodeArguments, type Method, requireScope } from "./arguments.ts";
import type { FaultQueue } from "./faults.ts";
import { type Limit, RateLimiter } from "./rate-limits.ts";
import { respond, URL_ERRORS } from "./response-url.ts";
import { SlackError } from "./slack-error.ts";

/** About one post a second in a channel, with a short burst. */
const CHANNEL_POSTS = { calls: 3, windowMs: 3000 };

interface Answer {
  status: number;
  body: Fields;
  retryAfter?: number;
}

const tooMany = (retryAfter: number): Answer => ({
  status: 429,
  body: { ok: false, error: "ratelimited" },
  retryAfter,
});

function authenticate(method: Method, request: IncomingMessage, args: Args): void {
  if (method.token === "none") return;
  const header = request.headers.authorization?.replace(/^Bearer /, "");
  const token = method.token === "app" ? header : (header ?? args.token);
  if (!token) throw new SlackError("not_authed");
  if (token !== (method.token === "app" ? APP_TOKEN : BOT_TOKEN)) throw new SlackError("invalid_auth");
}

/** Answers what the app sends over HTTP: Web API calls and posts to a `response_url`. */
export class WebApi {
  private readonly limiter = new RateLimiter();

  constructor(
    private readonly workspace: Workspace,
    private readonly methods: Map<string, Method>,
    private readonly faults: FaultQueue,
  ) {}

  call(name: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    return this.serve(name, request, response, (args) => {
      const method = this.methods.get(name);
      if (!method) throw new SlackError("unknown_method");
      authenticate(method, request, args);
      const wait = this.limiter.take(this.limitsOf(name, method, args), this.workspace.now());
      if (wait > 0) return tooMany(wait);
      for (const scope of method.scopes ?? []) requireScope(this.workspace, scope);
      return { status: 200, body: { ok: true, ...method.run(this.workspace, args) } };
    });
  }

  respond(ticket: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    return this.serve("response_url", request, response, (args) => {
      respond(this.workspace, ticket, args);
      return { status: 200, body: { ok: true } };
    });
  }

  private limitsOf(name: string, { perMinute }: Method, args: Args): Limit[] {
    if (!this.workspace.settings.rateLimits || !perMinute) return [];
    const tier = { key: name, calls: perMinute, windowMs: 60_000 };
    if (name !== "chat.postMessage") return [tier];
    const channel = this.workspace.directory.findChannel(String(args.channel));
    return [tier, { key: `${name} ${channel?.id}`, ...CHANNEL_POSTS }];
  }

  private async serve(
    method: string,
    request: IncomingMessage,
    response: ServerResponse,
    run: (args: Args) => Answer,
  ): Promise<void> {
    const { workspace } = this;
    const body = request.method === "GET" ? (request.url?.split("?")[1] ?? "") : await readBody(request);
    const args = decodeArguments(body, request.headers["content-type"]);
    const call: Traffic = { method, body, args, at: workspace.now() };
    workspace.traffic.push(call);

    const fault = this.faults.take(method);
    if (fault?.kind === "hang") {
      this.faults.hang(response);
    } else {
      let answer: Answer;
      if (fault?.kind === "rate_limit") answer = tooMany(fault.retryAfter ?? 1);
      else if (fault?.kind === "error") answer = failure(method, new SlackError(fault.error));
      else if (fault?.kind === "http") answer = serverError(fault.status ?? 500);
      else answer = this.attempt(method, () => run(args));

      if (answer.body.error) call.error = String(answer.body.error);
      if (answer.retryAfter !== undefined) response.setHeader("retry-after", answer.retryAfter);
      response.setHeader("x-oauth-scopes", workspace.settings.scopes.join(","));
      if (fault?.kind === "drop_answer") response.destroy();
      else send(response, answer.status, answer.body);
    }
    workspace.changed();
  }

  private attempt(method: string, run: () => Answer): Answer {
    try {
      return run();
    } catch (error) {
      if (!(error instanceof SlackError)) throw error;
      this.workspace.refusals.push(...error.refusals(method));
      return failure(method, error);
    }
  }
}

function serverError(status: number): Answer {
  return { status, body: { ok: false, error: `http_${status}` } };
}

/** The Web API refuses with HTTP 200; a `response_url` uses the status. */
function failure(method: string, error: SlackError): Answer {
  if (method !== "response_url") return { status: 200, body: error.answer() };
  return { status: Object.values(URL_ERRORS).includes(error.code) ? 404 : 400, body: error.answer() };
}
