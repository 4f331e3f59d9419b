import type { DecisionRequest } from "../api/contract.ts";
import { parseLoosely } from "../client/loose-json.ts";
import { isObject, type Json, type JsonObject } from "../json/value.ts";

/** The parts of Claude Code's hook input that name a tool call. */
export interface ToolUse {
  sessionId: string;
  toolUseId: string;
}

export function readInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    let text = "";
    process.stdin.setEncoding("utf8").on("data", (chunk: string) => {
      text += chunk;
    });
    process.stdin.on("end", () => resolve(text)).on("error", reject);
  });
}

export function parseInput(text: string): JsonObject {
  const input = parseLoosely(text);
  if (isObject(input)) return input;
  throw new Error("the hook's input is not a JSON object");
}

export function toolUseOf(input: JsonObject): ToolUse {
  return { sessionId: textOf(input, "session_id"), toolUseId: textOf(input, "tool_use_id") };
}

/** A session is a run and a subagent is its sub-run, so halting the session halts both. */
export function requestOf(input: JsonObject, user: string | undefined): DecisionRequest {
  const { sessionId, toolUseId } = toolUseOf(input);
  const { tool_input: args, agent_id: subagent } = input;
  if (!isObject(args)) throw new Error("the hook's input has no tool_input");
  const facts = ["cwd", "permission_mode", "agent_type"].flatMap((name): [string, Json][] => {
    const value = input[name];
    return value === undefined ? [] : [[name, value]];
  });
  return {
    ...(subagent
      ? { run_id: `${sessionId}.${textOf(input, "agent_id")}`, parent_run_id: sessionId }
      : { run_id: sessionId }),
    call_id: toolUseId,
    user,
    tool: textOf(input, "tool_name"),
    args,
    facts: Object.fromEntries(facts),
  };
}

export function textOf(input: JsonObject, member: string): string {
  const value = input[member];
  if (typeof value !== "string" || value === "") throw new Error(`the hook's input has no ${member}`);
  return value;
}
