import {
  Agent,
  type AgentOutputType,
  type FunctionTool,
  type RunState,
  type RunToolApprovalItem,
} from "@openai/agents";
import { getToolCallDisplayName } from "@openai/agents/utils";
import { CountersignError } from "../client/errors.ts";
import type { Run } from "../client/run.ts";
import type { JsonObject } from "../json/value.ts";
import { chargedModel, type ModelOptions } from "./openai-agents/model.ts";
import { guardedTool } from "./openai-agents/tool.ts";
import { type ProposedCall, pendingAmong, type ToolCallOptions } from "./tool-calls.ts";

export type { TokenUse } from "./model-steps.ts";
export type { ProposedCall } from "./tool-calls.ts";

export interface OpenAiAgentsOptions extends ToolCallOptions, ModelOptions {}

type SavedState = Pick<RunState<unknown, Agent>, "getInterruptions" | "approve">;

const guardedInvokes = new WeakSet<FunctionTool["invoke"]>();

/** A copy of the agent, and of those it hands off to, with tools guarded and model steps charged. */
export function countersigned<Context, Output extends AgentOutputType>(
  run: Run,
  agent: Agent<Context, Output>,
  options: OpenAiAgentsOptions = {},
): Agent<Context, Output> {
  // Handoffs often lead back to the first agent.
  const copies = new Map<Agent, Agent>();

  function guard(original: Agent): Agent {
    const known = copies.get(original);
    if (known) return known;
    if (original.mcpServers.length > 0) throw unguardable(`The MCP servers of ${original.name}`);
    const copy = original.clone({
      model: chargedModel(run, original.model, options),
      modelSettings: original.modelSettings,
      tools: original.tools.map((tool) => {
        if (tool.type !== "function") throw unguardable(`The ${tool.type} tool ${tool.name}`);
        const guarded = guardedTool(run, tool as FunctionTool, options);
        guardedInvokes.add(guarded.invoke);
        return guarded;
      }),
      handoffs: [],
    });
    copies.set(original, copy);
    copy.handoffs = original.handoffs.map((target) =>
      target instanceof Agent
        ? guard(target as Agent)
        : target.clone({ agent: guard(target.agent as Agent) }),
    );
    return copy;
  }

  return guard(agent as unknown as Agent) as unknown as Agent<Context, Output>;
}

/** Readies a paused state to be run again. False, with the state unchanged, while a card is still open. */
export async function resume(run: Run, state: SavedState, options: ToolCallOptions = {}): Promise<boolean> {
  const paused = state.getInterruptions().flatMap((item) => {
    const call = guardedCall(item);
    return call ? [{ item, call }] : [];
  });
  const pending = await pendingAmong(
    run,
    paused.map(({ call }) => call),
    options,
  );
  if (pending.length > 0) return false;
  // Rejected calls are passed on too: the guarded tool refuses them, with the reviewer's reason.
  for (const { item } of paused) state.approve(item);
  return true;
}

/** Undefined for an interruption of a tool that is not guarded, which is not ours to approve. */
function guardedCall({ rawItem, agent }: RunToolApprovalItem): ProposedCall | undefined {
  if (rawItem.type !== "function_call") return undefined;
  const namesakes = agent.tools.filter((tool) => tool.name === rawItem.name);
  const guarded =
    namesakes.length > 0 &&
    namesakes.every((tool) => tool.type === "function" && guardedInvokes.has(tool.invoke));
  if (!guarded) return undefined;
  const tool = getToolCallDisplayName(rawItem) ?? rawItem.name;
  return { tool, args: JSON.parse(rawItem.arguments) as JsonObject, callId: rawItem.callId };
}

function unguardable(subject: string): CountersignError {
  return new CountersignError(
    "invalid",
    `${subject} cannot be guarded. Add what should run unguarded to the agent that countersigned() returns`,
  );
}
