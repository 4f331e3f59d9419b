import { AIMessage, type BaseMessage, type ToolCall } from "@langchain/core/messages";
import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import type { Run } from "../../client/run.ts";
import type { ToolCallOptions } from "../tool-calls.ts";
import { guardToolCall, interruptWhilePending, type ToolOutput } from "./tool-call.ts";

/** A run, or for a graph that is built once, a way to find the run of each invocation. */
export type RunSource =
  Run | ((config: Pick<LangGraphRunnableConfig, "configurable"> & { context?: unknown }) => Run);

type NodeInput = BaseMessage[] | { messages: BaseMessage[]; lg_tool_call?: ToolCall };

export function runOf(source: RunSource, config: Pick<LangGraphRunnableConfig, "configurable">): Run {
  return typeof source === "function" ? source(config) : source;
}

/** LangGraph's `ToolNode`, with every call guarded. */
export class CountersignedToolNode extends ToolNode {
  readonly #source: RunSource;
  readonly #options: ToolCallOptions;

  constructor(run: RunSource, tools: ToolNode["tools"], options: ToolCallOptions = {}) {
    super(tools);
    this.#source = run;
    this.#options = options;
  }

  /** Pauses before any call runs: a node starts over when resumed, and would lose the others' results. */
  protected override async run(input: unknown, config: LangGraphRunnableConfig): Promise<unknown> {
    if (this.#options.pause) {
      await interruptWhilePending(runOf(this.#source, config), callsIn(input as NodeInput), this.#options);
    }
    return super.run(input, config);
  }

  protected override runTool(
    call: ToolCall,
    config: LangGraphRunnableConfig,
    state: unknown,
  ): Promise<ToolOutput> {
    return guardToolCall(
      runOf(this.#source, config),
      call,
      (approved, signal) => super.runTool(approved, { ...config, signal }, state),
      { ...this.#options, signal: config.signal },
    );
  }
}

function callsIn(input: NodeInput): ToolCall[] {
  if (Array.isArray(input))
    return input.findLast((message) => AIMessage.isInstance(message))?.tool_calls ?? [];
  return input.lg_tool_call ? [input.lg_tool_call] : callsIn(input.messages);
}
