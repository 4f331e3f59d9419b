import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { isBadProposal, isTransient, messageOf } from "../client/errors.ts";
import {
  type Countersign,
  denialNotice,
  editNotice,
  type Pending,
  type RunOptions,
} from "../client/index.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import { type ToolCall, toolErrorLine } from "./messages.ts";
import type { Reply, Upstream } from "./upstream.ts";

export interface GateOptions {
  run: RunOptions & { id: string };
  /** How long a call waits for a reviewer before the client is told to call again. */
  waitMs: number;
}

interface OpenRequest {
  tool: string;
  args: JsonObject;
  callId: string;
  decisionId?: string;
}

/** Puts each tool call to Countersign, and forwards it once if it is allowed. */
export class ToolGate {
  /** MCP gives a repeated call a new id, so a repeat finds its request by tool and arguments. */
  readonly #parked: OpenRequest[] = [];

  constructor(
    private readonly countersign: Countersign,
    private readonly upstream: Upstream,
    private readonly options: GateOptions,
  ) {}

  /** The line to send to the client. */
  async call({ id, tool, args, params }: ToolCall, signal: AbortSignal): Promise<string> {
    const request = this.#unpark(tool, args) ?? { tool, args, callId: randomUUID() };
    // A halted Run stays halted, and this process must outlive a kill and its resume.
    const run = this.countersign.run(this.options.run);
    let forwarded = false;
    try {
      const outcome = await run.call(
        { tool, args, callId: request.callId },
        (approved, execution) => {
          forwarded = true;
          const message = {
            jsonrpc: "2.0",
            id,
            method: "tools/call",
            params: { ...params, arguments: approved },
          };
          return this.upstream.request(id, JSON.stringify(message), execution.signal);
        },
        {
          waitMs: this.options.waitMs,
          signal,
          failed: ({ message }) => !isObject(message.result) || message.result.isError === true,
        },
      );
      if (outcome.status === "denied") return toolErrorLine(id, denialNotice(outcome));
      if (outcome.status === "ran")
        return outcome.edited ? withNotice(outcome.result, editNotice(outcome)) : outcome.result.line;
      this.#parked.push({ ...request, decisionId: outcome.id });
      return toolErrorLine(id, pendingNotice(outcome));
    } catch (error) {
      if (forwarded)
        return toolErrorLine(
          id,
          `This call was started and may or may not have taken effect: ${messageOf(error)}`,
        );
      if (isBadProposal(error))
        return toolErrorLine(id, denialNotice({ code: "invalid_args", reason: error.message }));
      // The request may have arrived, and a repeat must not post a second card.
      if (isTransient(error)) this.#parked.push(request);
      return toolErrorLine(id, `This call was not run: ${messageOf(error)}`);
    } finally {
      run.end();
    }
  }

  /** Closes the cards that nobody will come back for. */
  async withdrawAll(): Promise<void> {
    const run = this.countersign.run(this.options.run);
    const ids = this.#parked.flatMap(({ decisionId }) => decisionId ?? []);
    await Promise.allSettled(ids.map((id) => run.cancel(id, "The MCP client has gone")));
  }

  #unpark(tool: string, args: JsonObject): OpenRequest | undefined {
    const index = this.#parked.findIndex((open) => open.tool === tool && isDeepStrictEqual(open.args, args));
    return index < 0 ? undefined : this.#parked.splice(index, 1)[0];
  }
}

function pendingNotice({ reason }: Pending): string {
  return (
    `This call is pending and has not run: a person must approve it (${reason}).\n` +
    "Call the tool again with exactly the same arguments to keep waiting. That joins the same request."
  );
}

function withNotice({ message, line }: Reply, notice: string): string {
  const { result } = message;
  if (!isObject(result) || !Array.isArray(result.content)) return line;
  const content: JsonObject["content"] = [{ type: "text", text: notice }, ...result.content];
  return JSON.stringify({ ...message, result: { ...result, content } });
}
