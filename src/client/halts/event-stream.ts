import type { StreamEvent } from "../../api/contract.ts";
import { backoffMs, pause } from "../connection.ts";
import { splitLines } from "../lines.ts";
import { type Endpoint, open } from "../transport.ts";

export interface Subscription {
  /** How long the connection may be silent before it is replaced. */
  silenceMs: number;
  signal: AbortSignal;
  onEvent(event: StreamEvent): void;
  /** The connection is gone, and another is on its way. */
  onDown(error: unknown): void;
}

/** Follows `GET /v1/events` across reconnections until aborted, without keeping the process alive. */
export async function followEvents(endpoint: Endpoint, subscription: Subscription): Promise<void> {
  const { signal, silenceMs } = subscription;
  let cursor: string | undefined;
  for (let failures = 0; !signal.aborted; failures++) {
    let failure: unknown;
    try {
      const headers = { accept: "text/event-stream", ...(cursor && { "last-event-id": cursor }) };
      const response = await open(endpoint, "/v1/events", {
        headers,
        signal,
        timeoutMs: silenceMs,
        background: true,
      });
      for await (const { id, data } of parseEvents(response.setEncoding("utf8"))) {
        subscription.onEvent(JSON.parse(data) as StreamEvent);
        cursor = id ?? cursor;
        failures = 0;
      }
    } catch (error) {
      failure = error;
    }
    if (signal.aborted) return;
    subscription.onDown(failure);
    await pause(backoffMs(failures), { background: true });
  }
}

export async function* parseEvents(
  chunks: AsyncIterable<string>,
): AsyncGenerator<{ id?: string; data: string }> {
  let id: string | undefined;
  let data: string[] = [];
  for await (const line of splitLines(chunks)) {
    if (line.startsWith("id:")) id = line.slice("id:".length).trim();
    else if (line.startsWith("data:")) data.push(line.slice("data:".length).trim());
    else if (line.trim() === "" && data.length > 0) {
      yield { id, data: data.join("\n") };
      data = [];
    }
  }
}
