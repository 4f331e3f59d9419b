// What every framework's adapter does with a model step.
import { CountersignError } from "../client/errors.ts";
import type { Run } from "../client/run.ts";

export interface TokenUse {
  model?: string;
  inputTokens?: number;
  outputTokens?: number;
}

export interface ModelStepOptions {
  /** The model's name under `models` in the policy. Default: the name that the framework reports. */
  modelName?: string;
  /** A step's cost in dollars, for a model that the policy does not price. */
  cost?: (use: TokenUse) => number;
}

/** Throws `RunHalted` when the budget is spent. A step that cannot be priced is an error, never free. */
export async function chargeStep(run: Run, use: TokenUse, options: ModelStepOptions): Promise<void> {
  const { inputTokens, outputTokens } = use;
  const model = options.modelName ?? use.model;
  if (options.cost) {
    await run.step({ inputTokens, outputTokens, costUsd: options.cost({ ...use, model }) });
  } else if (inputTokens === undefined || outputTokens === undefined) {
    throw new CountersignError(
      "invalid",
      "The model reported no token use: turn that on, or give the adapter `cost`",
    );
  } else if (!model) {
    throw new CountersignError("invalid", "The model did not report its name: give the adapter `modelName`");
  } else {
    await run.step({ model, inputTokens, outputTokens });
  }
}

/** The run's signal, joined with the framework's own when it has one. */
export function haltable(run: Run, signal: AbortSignal | undefined): AbortSignal {
  return signal && signal !== run.signal ? AbortSignal.any([run.signal, signal]) : run.signal;
}
