import type { Readable, Writable } from "node:stream";
import { messageOf } from "../client/errors.ts";
import type { Countersign } from "../client/index.ts";
import { splitLines } from "../client/lines.ts";
import { isObject } from "../json/value.ts";
import { errorLine, INTERNAL_ERROR, INVALID_REQUEST, type RequestId, readIncoming } from "./messages.ts";
import { type GateOptions, ToolGate } from "./tool-gate.ts";
import { type Link, Upstream } from "./upstream.ts";

export interface ProxyOptions extends GateOptions {
  input: Readable;
  output: Writable;
}

/** Stands between an MCP client and a server. It acts on `tools/call` and `tools/list` and relays the rest. */
export class McpProxy {
  readonly #upstream: Upstream;
  readonly #gate: ToolGate;
  readonly #working = new Map<RequestId, { controller: AbortController; done: Promise<void> }>();

  constructor(
    private readonly countersign: Countersign,
    link: Link,
    private readonly options: ProxyOptions,
  ) {
    this.#upstream = new Upstream(link);
    this.#gate = new ToolGate(countersign, this.#upstream, options);
  }

  /** Runs until one side goes away, and says which. */
  async serve(): Promise<"client" | "server"> {
    const { input, output } = this.options;
    output.on("error", () => input.destroy());
    const server = (): "server" => "server";
    const client = (): "client" => "client";
    const gone = await Promise.race([
      this.#upstream.relay((line) => this.#reply(line)).then(server, server),
      this.#readClient().then(client, client),
    ]);
    input.destroy();
    const working = [...this.#working.values()];
    for (const { controller } of working) controller.abort(new Error(`The MCP ${gone} has gone`));
    const settled = Promise.all(working.map(({ done }) => done)).then(() => this.#gate.withdrawAll());
    await Promise.all([settled, this.#upstream.link.close()]);
    return gone;
  }

  async #readClient(): Promise<void> {
    for await (const line of splitLines(this.options.input.setEncoding("utf8"))) {
      if (line.trim() !== "") this.#receive(line);
    }
  }

  #receive(received: string): void {
    const incoming = readIncoming(received);
    if (incoming.kind === "refused") {
      this.#reply(errorLine(incoming.id, incoming.code, incoming.reason));
    } else if (incoming.kind === "call") {
      this.#work(incoming.call.id, (signal) => this.#gate.call(incoming.call, signal));
    } else {
      const { id, line, message } = incoming;
      const cancelled =
        message.method === "notifications/cancelled" &&
        isObject(message.params) &&
        this.#working.get(message.params.requestId as RequestId);
      if (cancelled) cancelled.controller.abort(new Error("The MCP client cancelled the call"));
      else if (message.method === "tools/list" && id !== undefined)
        this.#work(id, (signal) => this.#listTools(id, line, signal));
      else this.#forward(line, "method" in message ? id : undefined);
    }
  }

  #forward(line: string, requestId: RequestId | undefined): void {
    this.#upstream.link.send(line).catch((error: unknown) => {
      if (requestId !== undefined)
        this.#reply(errorLine(requestId, INTERNAL_ERROR, `Cannot reach the MCP server: ${messageOf(error)}`));
    });
  }

  #work(id: RequestId, answer: (signal: AbortSignal) => Promise<string>): void {
    if (this.#working.has(id)) {
      this.#reply(errorLine(id, INVALID_REQUEST, "A request with this id is still open"));
      return;
    }
    const controller = new AbortController();
    const done = answer(controller.signal)
      .catch((error: unknown) => errorLine(id, INTERNAL_ERROR, messageOf(error)))
      .then((line) => {
        this.#working.delete(id);
        if (!controller.signal.aborted) this.#reply(line);
      });
    this.#working.set(id, { controller, done });
  }

  async #listTools(id: RequestId, line: string, signal: AbortSignal): Promise<string> {
    const [reply, agent] = await Promise.all([
      this.#upstream.request(id, line, signal),
      this.countersign.agent(),
    ]);
    const { result } = reply.message;
    // Observing must not change what the agent does.
    if (agent.mode === "observe" || !isObject(result) || !Array.isArray(result.tools)) return reply.line;
    const usable = new Set<unknown>(agent.tools);
    const tools = result.tools.filter((tool) => isObject(tool) && usable.has(tool.name));
    return JSON.stringify({ ...reply.message, result: { ...result, tools } });
  }

  #reply(line: string): void {
    this.options.output.write(`${line}\n`);
  }
}
