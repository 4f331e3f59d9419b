import type { ClientRequest, IncomingMessage } from "node:http";
import { isObject } from "../json/value.ts";
import { CountersignError, type FailureKind, messageOf } from "./errors.ts";
import { parseLoosely } from "./loose-json.ts";

const DEFAULT_URL = "http://127.0.0.1:7878";
const PROBLEM_PREFIX = "urn:countersign:";
export const DEFAULT_TIMEOUT_MS = 10_000;

export interface Endpoint {
  /** With no trailing slash. */
  url: string;
  key: string;
}

export interface RequestOptions {
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** For `request`, the whole exchange; for `open`, the longest silence. */
  timeoutMs?: number;
  /** The request does not keep the process alive. */
  background?: boolean;
}

/** Fills in what is not given from `COUNTERSIGN_URL` and `COUNTERSIGN_KEY`. */
export function resolveEndpoint(given: Partial<Endpoint> = {}): Endpoint {
  const url = (given.url ?? process.env.COUNTERSIGN_URL)?.trim() || DEFAULT_URL;
  const key = (given.key ?? process.env.COUNTERSIGN_KEY)?.trim();
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new CountersignError("invalid", `The Countersign URL must look like ${DEFAULT_URL}`);
  }
  if (!key) throw new CountersignError("unauthenticated", "No key: set COUNTERSIGN_KEY");
  if (!/^[!-~]+$/.test(key)) {
    throw new CountersignError(
      "unauthenticated",
      "The Countersign key holds a space or a non-ASCII character",
    );
  }
  return { url: url.replace(/\/+$/, ""), key };
}

/** One exchange of JSON, with no retry. A problem answer is thrown as a `CountersignError`. */
export async function request<Answer>(
  endpoint: Endpoint,
  method: string,
  path: string,
  options: RequestOptions = {},
): Promise<Answer> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const outgoing = start(endpoint, method, path, options);
  const timer = setTimeout(() => outgoing.destroy(new Error(`no answer in ${timeoutMs} ms`)), timeoutMs);
  timer.unref();
  try {
    const answer = await readJson(await successOf(outgoing));
    if (answer === undefined)
      throw new CountersignError("bad_answer", `${originOf(endpoint)} did not answer in JSON`);
    return answer as Answer;
  } catch (error) {
    throw failure(endpoint, error, options.signal);
  } finally {
    clearTimeout(timer);
  }
}

/** A GET whose body the caller reads as it arrives. */
export async function open(
  endpoint: Endpoint,
  path: string,
  options: RequestOptions = {},
): Promise<IncomingMessage> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const outgoing = start(endpoint, "GET", path, options);
  outgoing.setTimeout(timeoutMs, () => outgoing.destroy(new Error(`silent for ${timeoutMs} ms`)));
  try {
    return await successOf(outgoing);
  } catch (error) {
    throw failure(endpoint, error, options.signal);
  }
}

function start(endpoint: Endpoint, method: string, path: string, options: RequestOptions): ClientRequest {
  const url = new URL(endpoint.url + path);
  // Loaded on demand, so that the hook pays for TLS only when it uses it. Both default agents keep alive.
  const http =
    url.protocol === "https:"
      ? process.getBuiltinModule("node:https")
      : process.getBuiltinModule("node:http");
  const body = options.body === undefined ? undefined : JSON.stringify(options.body);
  const headers = {
    authorization: `Bearer ${endpoint.key}`,
    ...(body !== undefined && { "content-type": "application/json" }),
    ...options.headers,
  };
  const outgoing = http.request(url, { method, headers, signal: options.signal });
  if (options.background) outgoing.once("socket", (socket) => socket.unref());
  return outgoing.end(body);
}

async function successOf(outgoing: ClientRequest): Promise<IncomingMessage> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    outgoing.on("response", resolve).on("error", reject);
  });
  const status = response.statusCode ?? 0;
  if (status >= 200 && status < 300) return response;

  const problem = await readJson(response);
  const retryAfterMs = Number(response.headers["retry-after"]) * 1000 || undefined;
  if (isObject(problem) && typeof problem.type === "string" && problem.type.startsWith(PROBLEM_PREFIX)) {
    const kind = problem.type.slice(PROBLEM_PREFIX.length) as FailureKind;
    throw new CountersignError(kind, String(problem.detail), { status, retryAfterMs, problem });
  }
  // Not the service's own words: a load balancer's, or another program's on that port.
  const kind = status >= 500 || status === 429 ? "unavailable" : "bad_answer";
  throw new CountersignError(kind, `The Countersign URL answered HTTP ${status}`, { status, retryAfterMs });
}

/** Undefined when the body is not JSON. */
async function readJson(response: IncomingMessage): Promise<unknown> {
  const text = await new Promise<string>((resolve, reject) => {
    let received = "";
    response.setEncoding("utf8").on("data", (chunk: string) => {
      received += chunk;
    });
    response.on("end", () => resolve(received)).on("error", reject);
  });
  return parseLoosely(text);
}

function failure(endpoint: Endpoint, error: unknown, signal: AbortSignal | undefined): unknown {
  if (signal?.aborted) return signal.reason;
  if (error instanceof CountersignError) return error;
  // A refusal from every address of a host has a code and no message.
  const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
  return new CountersignError("unreachable", `Cannot reach Countersign at ${originOf(endpoint)}: ${cause}`, {
    cause: error,
  });
}

function originOf(endpoint: Endpoint): string {
  return new URL(endpoint.url).origin;
}
