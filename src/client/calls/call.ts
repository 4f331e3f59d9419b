import type { Evidence } from "../../api/contract.ts";
import type { JsonObject } from "../../json/value.ts";
import type { Outcome, Pending } from "./outcome.ts";

/** A value, or a function of the arguments that is called again each time the service is asked. */
type Source<Args, Value> = Value | ((args: Args) => Value | undefined | Promise<Value | undefined>);

/** What the agent's own code knows about a call. None of it may come from the model. */
export interface CallContext<Args> {
  /** For the policy's conditions. */
  facts?: Source<Args, Record<string, unknown>>;
  /** For the reviewer's card. */
  evidence?: Source<Args, Evidence[]>;
  /** Echoed in webhooks, for finding a saved run. */
  metadata?: JsonObject;
}

export interface Call<Args> extends CallContext<Args> {
  tool: string;
  args: Args;
  /** With the run's id, names the call: asking again joins the same request. */
  callId: string;
}

export interface Execution {
  /** The decision's id. Hand it to a payment provider as the idempotency key. */
  readonly id: string;
  /** Fires when the run is halted or the caller aborts. */
  readonly signal: AbortSignal;
}

export type Execute<Args, Result> = (args: Args, execution: Execution) => Result | Promise<Result>;

export interface Reporting<Result> {
  /** A line about the result, for the card and the audit log. By default no part of a result is sent. */
  summary?(result: Result): string | undefined;
  /** For tools that return their failures instead of throwing them. */
  failed?(result: Result): boolean;
}

export interface ToolOptions<Args, Result> extends CallContext<Args>, Reporting<Result> {}

export interface CallOptions<Args> extends CallContext<Args> {
  /** The model's id for the call. Default: a new one. */
  callId?: string;
  /** Aborting withdraws the request and closes its card. */
  signal?: AbortSignal;
}

export interface GuardedTool<Args, Result> {
  /** Waits for a reviewer if one is needed. */
  (args: Args, options?: CallOptions<Args>): Promise<Outcome<Args, Result>>;
  /** Does not wait, or only for `waitMs`. */
  try(
    args: Args,
    options: CallOptions<Args> & { callId: string; waitMs?: number },
  ): Promise<Outcome<Args, Result> | Pending>;
}

export async function resolveSource<Args, Value extends object>(
  source: Source<Args, Value> | undefined,
  args: Args,
): Promise<Value | undefined> {
  return typeof source === "function" ? source(args) : source;
}
