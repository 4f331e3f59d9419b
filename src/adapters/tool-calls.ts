// What every framework's adapter does with a tool call.
import type { Evidence } from "../api/contract.ts";
import type { Call, Execute, Reporting } from "../client/calls/call.ts";
import { denialNotice, editNotice } from "../client/calls/for-model.ts";
import type { Outcome, Pending } from "../client/calls/outcome.ts";
import { CountersignError, isBadProposal } from "../client/errors.ts";
import type { Run } from "../client/run.ts";
import type { JsonObject } from "../json/value.ts";

export interface ProposedCall {
  tool: string;
  args: JsonObject;
  callId: string;
}

type Lookup<Value> = (call: ProposedCall) => Value | undefined | Promise<Value | undefined>;

export interface ToolCallOptions {
  /** Facts for the policy, from your own code. Called again each time the service is asked. */
  facts?: Lookup<Record<string, unknown>>;
  /** What the reviewer should see. */
  evidence?: Lookup<Evidence[]>;
  /** Echoed in webhooks, for finding a saved run. */
  metadata?: JsonObject;
  /** Stop with the framework's own interruption when a person is needed, instead of waiting. */
  pause?: boolean;
}

/** What the model gets: a refusal, or the tool's result with a notice when a reviewer edited the call. */
export type Reply<Result> = { refusal: string } | { result: Result; notice?: string };

export async function runToolCall<Result>(
  run: Run,
  proposed: ProposedCall,
  execute: Execute<JsonObject, Result>,
  options: ToolCallOptions & Reporting<Result> & { signal?: AbortSignal },
): Promise<Reply<Result>> {
  let started = false;
  const start: typeof execute = (args, execution) => {
    started = true;
    return execute(args, execution);
  };
  try {
    const settings = { signal: options.signal, failed: options.failed, resuming: options.pause };
    // With no limit on the wait, the call cannot end as pending.
    const outcome = (await run.call(withContext(proposed, options), start, settings)) as Outcome<
      JsonObject,
      Result
    >;
    if (outcome.status === "denied") return { refusal: denialNotice(outcome) };
    return { result: outcome.result, notice: outcome.edited ? editNotice(outcome) : undefined };
  } catch (error) {
    // A tool that uses the client itself can throw the same errors, and it did run.
    if (started || !isBadProposal(error)) throw error;
    return { refusal: denialNotice({ code: "invalid_args", reason: error.message }) };
  }
}

/**
 * Posts the calls' cards and says which still wait for a person. The framework's own approval never
 * decides anything: the claim in `runToolCall` does, so a saved state can be resumed twice.
 */
export async function pendingAmong(
  run: Run,
  calls: ProposedCall[],
  options: ToolCallOptions,
): Promise<Pending[]> {
  const verdicts = await Promise.all(
    calls.map((call) =>
      run.check(withContext(call, options)).catch((error: unknown) => {
        // The model hears of it when the call is executed.
        if (!isBadProposal(error)) throw error;
      }),
    ),
  );
  return verdicts.filter((verdict): verdict is Pending => verdict?.status === "pending");
}

/** `resume` answers every interruption of a guarded tool, so it would also give the approval that the tool wanted. */
export function ownApprovalRefusal(tool: string): CountersignError {
  return new CountersignError(
    "invalid",
    `With pause, the policy decides when ${tool} needs approval: remove its needsApproval`,
  );
}

function withContext(call: ProposedCall, { facts, evidence, metadata }: ToolCallOptions): Call<JsonObject> {
  return {
    ...call,
    facts: (args) => facts?.({ ...call, args }),
    evidence: (args) => evidence?.({ ...call, args }),
    metadata,
  };
}
