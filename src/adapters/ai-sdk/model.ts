import { gateway, type LanguageModel, type LanguageModelMiddleware, wrapLanguageModel } from "ai";
import type { Run } from "../../client/run.ts";
import { chargeStep, haltable, type ModelStepOptions } from "../model-steps.ts";

interface Usage {
  inputTokens: { total: number | undefined };
  outputTokens: { total: number | undefined };
}

/** Middleware rather than `onStepEnd`, whose errors the SDK swallows and which comes after the tools. */
export function chargedModel(run: Run, given: LanguageModel, options: ModelStepOptions): LanguageModel {
  const model =
    typeof given === "string" ? (globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway).languageModel(given) : given;
  const charge = ({ inputTokens, outputTokens }: Usage): Promise<void> =>
    chargeStep(
      run,
      { model: model.modelId, inputTokens: inputTokens.total, outputTokens: outputTokens.total },
      options,
    );

  const middleware: LanguageModelMiddleware = {
    // A ToolLoopAgent takes no signal among its settings, so the model carries one as well.
    async transformParams({ params }) {
      run.signal.throwIfAborted();
      return { ...params, abortSignal: haltable(run, params.abortSignal) };
    },
    async wrapGenerate({ doGenerate }) {
      const result = await doGenerate();
      await charge(result.usage);
      return result;
    },
    async wrapStream({ doStream }) {
      const result = await doStream();
      const stream: typeof result.stream = result.stream.pipeThrough(
        new TransformStream({
          async transform(part, output) {
            if (part.type === "finish") await charge(part.usage);
            output.enqueue(part);
          },
        }),
      );
      return { ...result, stream };
    },
  };
  return wrapLanguageModel({ model, middleware });
}
