import type { SocketModeReceiver } from "@slack/bolt";

const REFRESH_REASONS: unknown[] = ["warning", "refresh_requested"];

/**
 * Calls `replace` once for each socket that Slack is about to renew. With its own reconnection off, the SDK
 * would close that socket at once, and clicks would be lost until the next was open.
 */
export function onRefresh(client: SocketModeReceiver["client"], replace: () => void): void {
  const sdkListeners = client.listeners("ws_message");
  const retiring = new WeakSet<object>();
  client.removeAllListeners("ws_message");
  client.on("ws_message", (frame: unknown, isBinary: boolean, socket: object) => {
    if (!asksForRefresh(frame)) {
      for (const listener of sdkListeners) listener(frame, isBinary, socket);
    } else if (!retiring.has(socket)) {
      retiring.add(socket);
      replace();
    }
  });
}

function asksForRefresh(frame: unknown): boolean {
  try {
    const { type, reason } = JSON.parse(String(frame));
    return type === "disconnect" && REFRESH_REASONS.includes(reason);
  } catch {
    return false;
  }
}
