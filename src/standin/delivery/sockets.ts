import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { isFields, parseJson } from "../json.ts";
import type { Ack } from "../types.ts";
import { APP } from "../workspace/defaults.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { acked, type Envelope, failed } from "./envelope.ts";

const SOCKET_LIMIT = 10;
const PING_EVERY_MS = 10_000;
/** How long Slack keeps a socket after asking for its replacement. */
const REFRESH_GRACE_MS = 10_000;

/** Socket Mode: the app's connections, which take payloads in turn. */
export class Sockets {
  private readonly server = new WebSocketServer({ noServer: true });
  private readonly paths = new Set<string>();
  private readonly retiring = new WeakSet<WebSocket>();
  private readonly awaited = new Map<string, (ack: Ack) => void>();
  private readonly pinger = setInterval(() => {
    for (const socket of this.open()) socket.ping();
  }, PING_EVERY_MS).unref();
  private turn = 0;

  constructor(private readonly workspace: Workspace) {}

  open(): WebSocket[] {
    return [...this.server.clients].filter((socket) => socket.readyState === socket.OPEN);
  }

  issueUrl(): string {
    const path = `/link/?ticket=${randomUUID()}`;
    this.paths.add(path);
    return this.workspace.url.replace("http", "ws") + path;
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    if (!this.paths.delete(request.url ?? "")) stream.destroy();
    else this.server.handleUpgrade(request, stream, head, (socket) => this.greet(socket));
  }

  send({ type, payload, retry = 0 }: Envelope): Promise<Ack> {
    const open = this.open();
    const fresh = open.filter((socket) => !this.retiring.has(socket));
    const candidates = fresh.length > 0 ? fresh : open;
    const socket = candidates[this.turn++ % candidates.length];
    if (!socket) return Promise.resolve(failed("not_connected"));

    const id = randomUUID();
    const isEvent = type === "events_api";
    const retries = isEvent && { retry_attempt: retry, retry_reason: retry > 0 ? "timeout" : "" };
    socket.send(
      JSON.stringify({ envelope_id: id, type, payload, accepts_response_payload: !isEvent, ...retries }),
    );
    return new Promise((resolve) => {
      const settle = (ack: Ack): void => {
        clearTimeout(timer);
        this.awaited.delete(id);
        resolve(ack);
      };
      const timer = setTimeout(settle, this.workspace.settings.ackTimeoutMs, failed("timeout"));
      this.awaited.set(id, settle);
    });
  }

  disconnect(reason: string, sockets = this.open()): void {
    for (const socket of sockets) {
      this.retiring.add(socket);
      socket.send(JSON.stringify({ type: "disconnect", reason, debug_info: { host: "stand-in" } }));
      if (reason !== "warning" && reason !== "refresh_requested") socket.close();
      else setTimeout(() => socket.close(), REFRESH_GRACE_MS).unref();
    }
  }

  drop(): void {
    for (const socket of this.server.clients) socket.terminate();
  }

  close(): void {
    clearInterval(this.pinger);
    this.drop();
    for (const settle of this.awaited.values()) settle(failed("not_connected"));
  }

  private greet(socket: WebSocket): void {
    socket.on("error", () => socket.terminate());
    socket.on("close", () => this.workspace.changed());
    socket.on("message", (data) => this.receive(String(data)));
    const count = this.open().length;
    if (count > SOCKET_LIMIT) {
      this.disconnect("too_many_websockets", [socket]);
      return;
    }
    const hello = {
      num_connections: count,
      connection_info: { app_id: APP.id },
      debug_info: { host: "stand-in" },
    };
    socket.send(JSON.stringify({ type: "hello", ...hello }));
    this.workspace.changed();
  }

  private receive(frame: string): void {
    const parsed = parseJson(frame);
    const { envelope_id: id, payload } = isFields(parsed) ? parsed : {};
    const args = isFields(payload) ? payload : {};
    this.workspace.traffic.push({ method: "ack", body: frame, args, at: this.workspace.now() });
    this.awaited.get(String(id))?.(acked(args));
  }
}
