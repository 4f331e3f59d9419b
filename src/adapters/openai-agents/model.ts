import {
  getDefaultModel,
  type Model,
  type ModelProvider,
  type ModelRequest,
  OpenAIProvider,
} from "@openai/agents";
import type { Run } from "../../client/run.ts";
import { chargeStep, haltable, type ModelStepOptions, type TokenUse } from "../model-steps.ts";

export interface ModelOptions extends ModelStepOptions {
  /** Resolves models that are given by name. Default: OpenAI's. */
  modelProvider?: ModelProvider;
}

export function chargedModel(run: Run, given: string | Model, options: ModelOptions): Model {
  const name = typeof given === "string" ? given || getDefaultModel() : undefined;
  let resolved = typeof given === "string" ? undefined : given;
  const model = async (): Promise<Model> => {
    run.signal.throwIfAborted();
    resolved ??= await (options.modelProvider ?? new OpenAIProvider()).getModel(name);
    return resolved;
  };
  const stoppable = (request: ModelRequest): ModelRequest => ({
    ...request,
    signal: haltable(run, request.signal),
  });
  const charge = ({ inputTokens, outputTokens }: TokenUse): Promise<void> =>
    chargeStep(run, { model: name, inputTokens, outputTokens }, options);

  return {
    supportsPromptModelSelection: resolved?.supportsPromptModelSelection,
    async getResponse(request) {
      const response = await (await model()).getResponse(stoppable(request));
      await charge(response.usage);
      return response;
    },
    async *getStreamedResponse(request) {
      for await (const event of (await model()).getStreamedResponse(stoppable(request))) {
        if (event.type === "response_done") await charge(event.response.usage);
        yield event;
      }
    },
    getRetryAdvice: (request) => resolved?.getRetryAdvice?.(request),
  };
}
