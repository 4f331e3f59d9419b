import type { FastifyError, FastifyReply } from "fastify";
import type { Logger } from "pino";
import type { z } from "zod";
import { driverError } from "../db/database.ts";
import { type ErrorKind, Refusal } from "../errors.ts";
import { LIMITS } from "./limits.ts";

const PROBLEMS: Record<ErrorKind | "internal", [status: number, title: string]> = {
  invalid: [400, "The request is malformed"],
  unauthenticated: [401, "A valid key is needed"],
  forbidden: [403, "This is not permitted"],
  not_found: [404, "Not found"],
  conflict: [409, "The request conflicts with what is stored"],
  too_large: [413, "The request is too large"],
  rate_limited: [429, "Too many requests"],
  internal: [500, "Countersign failed"],
  unavailable: [503, "Countersign cannot decide just now"],
};

/** Socket errors, the driver's own codes, and the SQLSTATE classes for connections, resources and shutdowns. */
const DATABASE_AWAY =
  /^(E(?!RR_)[A-Z_]+$|CONNECT|QUERY_TIMEOUT|CANCEL_|TRANSACTION_|08|25|28|3D|40|53|55|57|58)/;

export function invalid(error: z.ZodError): Refusal {
  const causes = error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  return new Refusal("invalid", causes.join("; ").slice(0, 1000));
}

function refusalOf(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  const { statusCode = 500, message } = error as FastifyError;
  if (statusCode === 413) return new Refusal("too_large", `A body may be at most ${LIMITS.bodyBytes} bytes.`);
  if (statusCode < 500) return new Refusal("invalid", message);
  const away = DATABASE_AWAY.test(driverError(error).code ?? "");
  return away
    ? new Refusal("unavailable", "The database did not answer. Send the request again.")
    : undefined;
}

/** The one place where an error becomes a status. */
export function sendProblem(error: unknown, reply: FastifyReply, log: Logger): void {
  const refusal = refusalOf(error);
  if (!refusal) log.error({ err: error, route: reply.request.routeOptions.url }, "a request failed");
  const kind = refusal?.kind ?? "internal";
  const [status, title] = PROBLEMS[kind];
  if (kind === "unavailable" || kind === "rate_limited") reply.header("retry-after", "1");
  if (kind === "unauthenticated") reply.header("www-authenticate", "Bearer");
  const detail = refusal?.message ?? "The cause is in the service's log. Nothing was allowed.";
  reply
    .code(status)
    .type("application/problem+json")
    .send(JSON.stringify({ ...refusal?.extensions, type: `urn:countersign:${kind}`, title, status, detail }));
}
