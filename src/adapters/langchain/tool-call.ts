import { type ToolCall, ToolMessage } from "@langchain/core/messages";
import { type Command, interrupt, isCommand } from "@langchain/langgraph";
import { CountersignError } from "../../client/errors.ts";
import type { Run } from "../../client/run.ts";
import { type ProposedCall, pendingAmong, runToolCall, type ToolCallOptions } from "../tool-calls.ts";

export type ToolOutput = ToolMessage | Command;

/** The value that a graph is resumed with is ignored: only the service can say that a call may run. */
export async function interruptWhilePending(
  run: Run,
  calls: ToolCall[],
  options: ToolCallOptions,
): Promise<void> {
  for (;;) {
    const pending = await pendingAmong(run, calls.map(proposed), options);
    if (pending.length === 0) return;
    interrupt({ countersign: pending });
  }
}

export async function guardToolCall(
  run: Run,
  call: ToolCall,
  execute: (approved: ToolCall, signal: AbortSignal) => Promise<ToolOutput>,
  options: ToolCallOptions & { signal?: AbortSignal },
): Promise<ToolOutput> {
  const reply = await runToolCall(
    run,
    proposed(call),
    (args, { signal }) => execute({ ...call, args }, signal),
    {
      ...options,
      failed: (output) => ToolMessage.isInstance(output) && output.status === "error",
    },
  );
  if ("refusal" in reply) return errorMessage(call, reply.refusal);
  const { result, notice } = reply;
  if (!notice) return result;
  for (const message of messagesOf(result)) if (message.tool_call_id === call.id) addNotice(message, notice);
  return result;
}

export function errorMessage(call: ToolCall, content: string): ToolMessage {
  return new ToolMessage({ content, status: "error", name: call.name, tool_call_id: call.id ?? "" });
}

function proposed({ name, args, id }: ToolCall): ProposedCall {
  if (!id) throw new CountersignError("invalid", `The model's call to ${name} has no id`);
  return { tool: name, args, callId: id };
}

function messagesOf(output: ToolOutput): ToolMessage[] {
  const messages = isCommand(output)
    ? (output.update as { messages?: unknown } | undefined)?.messages
    : output;
  return [messages].flat().filter((message) => ToolMessage.isInstance(message));
}

function addNotice(message: ToolMessage, notice: string): void {
  const { content } = message;
  message.content =
    typeof content === "string" ? `${notice}\n\n${content}` : [{ type: "text", text: notice }, ...content];
  // A checkpoint is written from the constructor's arguments.
  message.lc_kwargs.content = message.content;
}
