import { type FunctionTool, invokeFunctionTool } from "@openai/agents";
import { getFunctionToolDisplayName } from "@openai/agents/utils";
import type { Run } from "../../client/run.ts";
import { isObject, type JsonObject } from "../../json/value.ts";
import { ownApprovalRefusal, pendingAmong, runToolCall, type ToolCallOptions } from "../tool-calls.ts";

// The SDK catches a tool's error before we see it, and by default returns these words instead.
const DEFAULT_FAILURE = "An error occurred while running the tool.";
const OUTPUT_VALIDATOR = "openai.agents.functionToolOutputValidator";
const CONTENT_TYPES: unknown[] = ["text", "image", "file"];

export function guardedTool(run: Run, tool: FunctionTool, options: ToolCallOptions): FunctionTool {
  // With its namespace, so that two tools of one name do not share a rule.
  const name = getFunctionToolDisplayName(tool) ?? tool.name;

  const invoke: FunctionTool["invoke"] = async (runContext, input, details) => {
    const reply = await runToolCall(
      run,
      {
        tool: name,
        args: JSON.parse(input) as JsonObject,
        callId: details?.toolCall?.callId ?? crypto.randomUUID(),
      },
      (args, { signal }) =>
        invokeFunctionTool({
          tool,
          runContext,
          input: JSON.stringify(args),
          details: { ...details, signal },
        }),
      {
        ...options,
        signal: details?.signal,
        failed: (result) => typeof result === "string" && result.startsWith(DEFAULT_FAILURE),
      },
    );
    if ("refusal" in reply) return reply.refusal;
    return reply.notice ? withNotice(reply.result, reply.notice) : reply.result;
  };

  const needsApproval: FunctionTool["needsApproval"] = async (runContext, input, callId = "") => {
    if (await tool.needsApproval(runContext, input, callId)) throw ownApprovalRefusal(name);
    const pending = await pendingAmong(
      run,
      [{ tool: name, args: input as unknown as JsonObject, callId }],
      options,
    );
    return pending.length > 0;
  };

  // The timeout and the output's schema still apply to the inner tool. Out here they would count the wait
  // for a reviewer, and refuse a refusal.
  const guarded = {
    ...tool,
    invoke,
    timeoutMs: undefined,
    outputSchema: undefined,
    ...(options.pause && { needsApproval }),
  };
  for (const key of Object.getOwnPropertySymbols(guarded)) {
    if (key.description === OUTPUT_VALIDATOR) Reflect.deleteProperty(guarded, key);
  }
  return guarded;
}

function withNotice(result: unknown, notice: string): unknown {
  const parts = [result].flat();
  if (parts.length > 0 && parts.every((part) => isObject(part) && CONTENT_TYPES.includes(part.type))) {
    return [{ type: "text", text: notice }, ...parts];
  }
  return `${notice}\n\n${typeof result === "string" ? result : (JSON.stringify(result) ?? "")}`;
}
