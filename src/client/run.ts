import { randomUUID } from "node:crypto";
import type { DecisionRecord, StepAnswer, StepRequest } from "../api/contract.ts";
import type { Call, CallOptions, Execute, GuardedTool, Reporting, ToolOptions } from "./calls/call.ts";
import { cancel, type Patience } from "./calls/decisions.ts";
import { checkCall, executeCall, type RunScope } from "./calls/execution.ts";
import type { Denied, Outcome, Pending, Ready } from "./calls/outcome.ts";
import { CountersignError, type RunHalted } from "./errors.ts";

/** One model step: a model that the policy prices with both counts, or its cost. */
export type Step = {
  /** Charging the same id again costs nothing. Default: a new one. */
  id?: string;
} & (
  | { model: string; inputTokens: number; outputTokens: number; costUsd?: undefined }
  | { costUsd: number; model?: string; inputTokens?: number; outputTokens?: number }
);

/** One task of an agent: the unit that is budgeted, halted and audited. */
export class Run {
  readonly id: string;
  readonly #scope: RunScope;

  constructor(scope: RunScope) {
    this.id = scope.halting.identity.run_id;
    this.#scope = scope;
  }

  /** Fires with a `RunHalted` when the run is killed or out of budget. Reading it starts listening. */
  get signal(): AbortSignal {
    return this.#scope.halting.listen();
  }

  get halted(): RunHalted | undefined {
    return this.#scope.halting.halted;
  }

  /** Wraps a function so that it runs only when allowed, once, with the approved arguments. */
  tool<Args extends object, Result>(
    name: string,
    execute: Execute<Args, Result>,
    shared: ToolOptions<Args, Result> = {},
  ): GuardedTool<Args, Result> {
    const invoke = (
      args: Args,
      options: CallOptions<Args> & Patience,
    ): Promise<Outcome<Args, Result> | Pending> => {
      const settings = { ...shared, ...options };
      return this.call(
        { ...settings, tool: name, args, callId: options.callId ?? randomUUID() },
        execute,
        settings,
      );
    };
    const waiting = (args: Args, options: CallOptions<Args> = {}): Promise<Outcome<Args, Result>> =>
      // With no limit on the wait, the call cannot end as pending.
      invoke(args, { ...options, waitMs: undefined }) as Promise<Outcome<Args, Result>>;
    const trying: GuardedTool<Args, Result>["try"] = (args, options) =>
      invoke(args, { ...options, waitMs: options.waitMs ?? 0 });
    return Object.assign(waiting, { try: trying });
  }

  /** What `tool` does, for callers that learn the tool's name as they go. */
  call<Args, Result>(
    call: Call<Args>,
    execute: Execute<Args, Result>,
    options: Patience & Reporting<Result> = {},
  ): Promise<Outcome<Args, Result> | Pending> {
    return executeCall(this.#scope, call, execute, options);
  }

  /** Asks, and posts the card if one is needed, without claiming the call. */
  check<Args>(call: Call<Args>): Promise<Ready | Pending | Denied> {
    return checkCall(this.#scope, call);
  }

  /** Withdraws a pending request, by the `id` of its outcome, and closes its card. */
  cancel(id: string, reason?: string): Promise<DecisionRecord> {
    return cancel(this.#scope.connection, id, reason);
  }

  /** Charges a model step. Throws `RunHalted` when the run must not take another. */
  async step(step: Step): Promise<StepAnswer> {
    const { connection, halting } = this.#scope;
    const { run_id, ...lineage } = halting.identity;
    const body: StepRequest = {
      ...lineage,
      step_id: step.id ?? randomUUID(),
      model: step.model,
      input_tokens: step.inputTokens,
      output_tokens: step.outputTokens,
      cost_usd: step.costUsd,
    };
    const answer = await connection.send<StepAnswer | null>(
      "POST",
      `/v1/runs/${encodeURIComponent(run_id)}/steps`,
      { body },
    );
    if (answer?.decision === "deny") {
      throw halting.halt(
        { code: answer.code === "budget" ? "budget" : "killed", reason: answer.reason },
        answer.user_message,
      );
    }
    if (answer?.decision !== "allow")
      throw new CountersignError("bad_answer", "The answer to a step is not a verdict");
    halting.signal.throwIfAborted();
    return answer;
  }

  /** Stops listening for kills. Pending requests stay open. */
  end(): void {
    this.#scope.halting.end();
  }
}
