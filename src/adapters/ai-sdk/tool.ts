import type { Tool, ToolResultPart } from "ai";
import { CountersignError } from "../../client/errors.ts";
import type { Run } from "../../client/run.ts";
import type { JsonObject } from "../../json/value.ts";
import { runToolCall, type ToolCallOptions } from "../tool-calls.ts";

type ModelOutput = ToolResultPart["output"];

export function guardedTool(run: Run, name: string, tool: Tool, options: ToolCallOptions): Tool {
  const { execute, toModelOutput } = tool;
  if (!execute) {
    throw new CountersignError(
      "invalid",
      `${name} has no execute, so it cannot be guarded: add it beside the guarded tools`,
    );
  }
  // An edit's notice goes to the model only, so that the tool's output keeps its declared type.
  const notices = new Map<string, string>();
  const guarded: Pick<Tool, "execute" | "toModelOutput"> = {
    async execute(input, context) {
      const reply = await runToolCall(
        run,
        { tool: name, args: input as JsonObject, callId: context.toolCallId },
        (args, { signal }) => finalOutput(execute.call(tool, args, { ...context, abortSignal: signal })),
        { ...options, signal: context.abortSignal },
      );
      if ("refusal" in reply) throw new Error(reply.refusal);
      if (reply.notice) notices.set(context.toolCallId, reply.notice);
      return reply.result;
    },
    async toModelOutput(result) {
      const output = toModelOutput ? await toModelOutput.call(tool, result) : defaultOutput(result.output);
      const notice = notices.get(result.toolCallId);
      return notice ? withNotice(output, notice) : output;
    },
  };
  return { ...tool, ...guarded } as Tool;
}

/** A generator does its work while it is read, so it is read to the end before the result is reported. */
async function finalOutput(output: unknown): Promise<unknown> {
  if (typeof output !== "object" || output === null || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (const part of output as AsyncIterable<unknown>) last = part;
  return last;
}

function defaultOutput(output: unknown): ModelOutput {
  if (typeof output === "string") return { type: "text", value: output };
  return { type: "json", value: JSON.parse(JSON.stringify(output) ?? "null") };
}

function withNotice(output: ModelOutput, notice: string): ModelOutput {
  if (output.type === "content")
    return { ...output, value: [{ type: "text", text: notice }, ...output.value] };
  if (output.type === "execution-denied") return output;
  const text = typeof output.value === "string" ? output.value : JSON.stringify(output.value);
  return { type: output.type.startsWith("error") ? "error-text" : "text", value: `${notice}\n\n${text}` };
}
