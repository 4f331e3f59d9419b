import { parseLoosely } from "../client/loose-json.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import type { RequestId } from "./messages.ts";

/** A way to reach the guarded server, one JSON-RPC message at a time. */
export interface Link {
  send(line: string): Promise<void>;
  /** Ends when the server has gone. */
  lines: AsyncIterable<string>;
  close(): Promise<void>;
}

export interface Reply {
  message: JsonObject;
  /** As the server wrote it, so that passing it on changes nothing. */
  line: string;
}

/** The guarded server: gives the proxy the replies that it waits for, and the client everything else. */
export class Upstream {
  readonly #awaited = new Map<RequestId, { resolve(reply: Reply): void; reject(error: unknown): void }>();
  #gone?: Error;

  constructor(readonly link: Link) {}

  /** Runs until the server has gone. */
  async relay(toClient: (line: string) => void): Promise<void> {
    try {
      for await (const line of this.link.lines) {
        const message = this.#awaited.size > 0 ? parseLoosely(line) : undefined;
        const waiter =
          isObject(message) && !("method" in message) && this.#awaited.get(message.id as RequestId);
        if (waiter) waiter.resolve({ message, line });
        else toClient(line);
      }
    } finally {
      this.#gone = new Error("The MCP server has stopped");
      for (const waiter of this.#awaited.values()) waiter.reject(this.#gone);
    }
  }

  async request(id: RequestId, line: string, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    if (this.#gone) throw this.#gone;
    const abandon = (): void => {
      this.#awaited.get(id)?.reject(signal.reason);
      const notice = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } };
      // The server may be gone, which stops the tool too.
      this.link.send(JSON.stringify(notice)).catch(() => {});
    };
    signal.addEventListener("abort", abandon);
    try {
      return await new Promise<Reply>((resolve, reject) => {
        this.#awaited.set(id, { resolve, reject });
        this.link.send(line).catch(reject);
      });
    } finally {
      signal.removeEventListener("abort", abandon);
      this.#awaited.delete(id);
    }
  }
}
