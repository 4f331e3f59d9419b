import { PassThrough } from "node:stream";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { pause } from "../client/connection.ts";
import type { Link } from "./upstream.ts";

const GOODBYE_MS = 1000;

export async function httpLink(url: URL, headers: Record<string, string>): Promise<Link> {
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers } });
  const lines = new PassThrough({ objectMode: true });
  let handshakeId: unknown;
  let initialized: Promise<unknown> = Promise.resolve();

  transport.onmessage = (message) => {
    // Every later request must carry, in a header, the version that the handshake settled on.
    if (
      "result" in message &&
      message.id === handshakeId &&
      typeof message.result.protocolVersion === "string"
    ) {
      transport.setProtocolVersion(message.result.protocolVersion);
    }
    if (lines.writable) lines.write(JSON.stringify(message));
  };
  await transport.start();

  return {
    lines,
    send(line) {
      const message = JSON.parse(line) as JSONRPCMessage;
      const method = "method" in message ? message.method : undefined;
      if (method === "initialize" && "id" in message) handshakeId = message.id;
      // Separate POSTs can overtake each other, and servers refuse requests that beat the handshake.
      const sent = initialized.then(() => transport.send(message));
      if (method === "initialize" || method === "notifications/initialized")
        initialized = sent.catch(() => {});
      return sent;
    },
    async close() {
      // Ending the session is a courtesy that a dead server must not hold up.
      await Promise.race([
        transport.terminateSession().catch(() => {}),
        pause(GOODBYE_MS, { background: true }),
      ]);
      await transport.close();
      lines.end();
    },
  };
}
