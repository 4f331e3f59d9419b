import type { LanguageModel, ModelMessage, Tool, ToolApprovalResponse, ToolSet } from "ai";
import type { Run } from "../client/run.ts";
import type { JsonObject } from "../json/value.ts";
import { chargedModel } from "./ai-sdk/model.ts";
import { guardedTool } from "./ai-sdk/tool.ts";
import { haltable, type ModelStepOptions } from "./model-steps.ts";
import { ownApprovalRefusal, type ProposedCall, pendingAmong, type ToolCallOptions } from "./tool-calls.ts";

export type { TokenUse } from "./model-steps.ts";
export type { ProposedCall } from "./tool-calls.ts";

export interface AiSdkOptions<Tools extends ToolSet> extends ToolCallOptions, ModelStepOptions {
  model: LanguageModel;
  tools: Tools;
  abortSignal?: AbortSignal;
}

type Approval = (input: unknown, context: { toolCallId: string }) => Promise<"user-approval" | undefined>;

export interface AiSdkSettings<Tools extends ToolSet> {
  model: LanguageModel;
  tools: Tools;
  abortSignal: AbortSignal;
  toolApproval?: { [Name in keyof Tools]: Approval };
}

/** Settings to spread into `generateText`, `streamText` or a `ToolLoopAgent`. */
export function countersigned<Tools extends ToolSet>(
  run: Run,
  options: AiSdkOptions<Tools>,
): AiSdkSettings<Tools> {
  const eachTool = <Value>(make: (name: string, tool: Tool) => Value): Record<keyof Tools, Value> =>
    Object.fromEntries(
      Object.entries(options.tools).map(([name, tool]) => [name, make(name, tool as Tool)]),
    ) as Record<keyof Tools, Value>;
  return {
    model: chargedModel(run, options.model, options),
    tools: eachTool((name, tool) => guardedTool(run, name, tool, options)) as Tools,
    abortSignal: haltable(run, options.abortSignal),
    ...(options.pause && { toolApproval: eachTool((name, tool) => approval(run, name, tool, options)) }),
  };
}

function approval(run: Run, name: string, tool: Tool, options: ToolCallOptions): Approval {
  if (tool.needsApproval) throw ownApprovalRefusal(name);
  return async (input, { toolCallId }) => {
    const pending = await pendingAmong(
      run,
      [{ tool: name, args: input as JsonObject, callId: toolCallId }],
      options,
    );
    return pending.length > 0 ? "user-approval" : undefined;
  };
}

/** The messages with which a paused conversation goes on, or undefined while a card is still open. */
export async function resume(
  run: Run,
  messages: ModelMessage[],
  options: ToolCallOptions & { tools: ToolSet },
): Promise<ModelMessage[] | undefined> {
  const open = openApprovals(messages).filter(({ call }) => Object.hasOwn(options.tools, call.tool));
  const pending = await pendingAmong(
    run,
    open.map(({ call }) => call),
    options,
  );
  if (pending.length > 0) return undefined;
  if (open.length === 0) return messages;
  // Rejected calls are passed on too: the guarded tool refuses them, with the reviewer's reason.
  const content = open.map(
    ({ approvalId }): ToolApprovalResponse => ({
      type: "tool-approval-response",
      approvalId,
      approved: true,
    }),
  );
  return [...messages, { role: "tool", content }];
}

function openApprovals(messages: ModelMessage[]): { approvalId: string; call: ProposedCall }[] {
  const calls = new Map<string, ProposedCall>();
  const open = new Map<string, ProposedCall>();
  for (const { content } of messages) {
    for (const part of typeof content === "string" ? [] : content) {
      if (part.type === "tool-call") {
        calls.set(part.toolCallId, {
          tool: part.toolName,
          args: part.input as JsonObject,
          callId: part.toolCallId,
        });
      } else if (part.type === "tool-approval-request") {
        const call = calls.get(part.toolCallId);
        if (call) open.set(part.approvalId, call);
      } else if (part.type === "tool-approval-response") {
        open.delete(part.approvalId);
      }
    }
  }
  return [...open].map(([approvalId, call]) => ({ approvalId, call }));
}
