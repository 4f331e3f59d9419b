import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import { isGraphBubbleUp } from "@langchain/langgraph";
import { type AgentMiddleware, createMiddleware } from "langchain";
import { messageOf } from "../client/errors.ts";
import type { Run } from "../client/run.ts";
import { errorMessage, guardToolCall, interruptWhilePending } from "./langchain/tool-call.ts";
import { type RunSource, runOf } from "./langchain/tool-node.ts";
import { chargeStep, type ModelStepOptions } from "./model-steps.ts";
import type { ToolCallOptions } from "./tool-calls.ts";

export { CountersignedToolNode, type RunSource } from "./langchain/tool-node.ts";
export type { TokenUse } from "./model-steps.ts";
export type { ProposedCall } from "./tool-calls.ts";

export interface LangChainOptions extends ToolCallOptions, ModelStepOptions {}

/** Middleware for `createAgent`. List it last, so that nothing changes a call after its approval. */
export function countersigned(source: RunSource, options: LangChainOptions = {}): AgentMiddleware {
  return createMiddleware({
    name: "Countersign",

    async wrapModelCall(request, handler) {
      const run = runOf(source, request.runtime);
      run.signal.throwIfAborted();
      const response = await handler(request);
      // With structured output, the model's own message comes inside another object.
      const messages = AIMessage.isInstance(response)
        ? [response]
        : (response as { messages?: BaseMessage[] }).messages;
      await chargeMessage(
        run,
        messages?.find((message) => AIMessage.isInstance(message)),
        options,
      );
      return response;
    },

    async wrapToolCall(request, handler) {
      const run = runOf(source, request.runtime);
      if (options.pause) await interruptWhilePending(run, [request.toolCall], options);
      return guardToolCall(
        run,
        request.toolCall,
        async (toolCall, signal) => {
          try {
            return await handler({ ...request, toolCall });
          } catch (error) {
            if (isGraphBubbleUp(error) || signal.aborted) throw error;
            // An agent hands a tool's error to the model, but ends on one that passes through middleware.
            return errorMessage(toolCall, messageOf(error));
          }
        },
        { ...options, signal: request.runtime.signal },
      );
    },
  });
}

/** Charges the step that produced a message, for a graph's own model node. Throws `RunHalted`. */
export function chargeMessage(
  run: Run,
  message: AIMessage | undefined,
  options: ModelStepOptions = {},
): Promise<void> {
  const metadata: Record<string, unknown> = message?.response_metadata ?? {};
  const model = metadata.model_name ?? metadata.model;
  const usage = message?.usage_metadata;
  return chargeStep(
    run,
    {
      model: typeof model === "string" ? model : undefined,
      inputTokens: usage?.input_tokens,
      outputTokens: usage?.output_tokens,
    },
    options,
  );
}
