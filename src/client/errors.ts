import type { Halt } from "../api/contract.ts";
import type { ErrorKind } from "../errors.ts";
import type { JsonObject } from "../json/value.ts";

/** The service's own kinds, and two for when it gave no usable answer. */
export type FailureKind = ErrorKind | "internal" | "unreachable" | "bad_answer";

interface FailureDetails {
  status?: number;
  retryAfterMs?: number;
  problem?: JsonObject;
  cause?: unknown;
}

/** No verdict was reached, so nothing ran. A denial is a result, not one of these. */
export class CountersignError extends Error {
  override name = "CountersignError";
  readonly status?: number;
  readonly retryAfterMs?: number;
  /** The RFC 9457 body, with members such as `field` or `near`. */
  readonly problem?: JsonObject;

  constructor(
    readonly kind: FailureKind,
    message: string,
    details: FailureDetails = {},
  ) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
    this.status = details.status;
    this.retryAfterMs = details.retryAfterMs;
    this.problem = details.problem;
  }
}

/** The run was killed or ran out of budget. It is the `reason` of the run's signal. */
export class RunHalted extends Error {
  override name = "RunHalted";
  readonly code: Halt["code"];
  /** A sentence that the agent can give its user. */
  readonly userMessage: string;

  constructor({ code, reason }: Halt, userMessage = "I couldn't finish; a person will follow up.") {
    super(reason);
    this.code = code;
    this.userMessage = userMessage;
  }
}

const TRANSIENT: readonly FailureKind[] = ["unreachable", "unavailable", "rate_limited", "internal"];

export function isTransient(error: unknown): error is CountersignError {
  return error instanceof CountersignError && TRANSIENT.includes(error.kind);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The call itself cannot be accepted, which its model can learn from. */
export function isBadProposal(error: unknown): error is CountersignError {
  return error instanceof CountersignError && ["invalid", "too_large", "conflict"].includes(error.kind);
}
