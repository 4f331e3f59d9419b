import { isLoopback } from "../http.ts";
import { type Fields, isFields } from "../json.ts";
import type { Ack, Delivery } from "../types.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Envelope } from "./envelope.ts";
import { postSigned } from "./signed-http.ts";
import type { Sockets } from "./sockets.ts";

/** After the retry that follows at once. */
const LATER_EVENT_RETRIES_MS = [60_000, 300_000];

function forgeTeam(payload: Fields, team: string): void {
  if ("team_id" in payload) payload.team_id = team;
  if (isFields(payload.team)) payload.team.id = team;
  const authorizations = Array.isArray(payload.authorizations) ? payload.authorizations : [];
  for (const part of [payload.user, payload.view, ...authorizations]) {
    if (isFields(part)) part.team_id = team;
  }
  if (isFields(payload.view)) payload.view.app_installed_team_id = team;
}

function parseTarget(address: string): URL {
  const url = new URL(address);
  if (!isLoopback(url.host)) throw new Error(`The stand-in delivers to loopback only, not to ${url.host}`);
  return url.pathname === "/" ? new URL("/slack/events", url) : url;
}

/** Takes payloads to the app, by socket or by signed HTTP. */
export class Courier {
  private targets: URL[] = [];
  private turn = 0;
  private last: Envelope | undefined;
  private closed = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly sockets: Sockets,
  ) {}

  deliverTo(urls: string | string[]): void {
    this.targets = [urls].flat().map(parseTarget);
  }

  connected(): boolean {
    return this.targets.length > 0 || this.sockets.open().length > 0;
  }

  async deliver(original: Envelope, delivery: Delivery = {}): Promise<Ack> {
    if (this.targets.length === 0 && (delivery.badSignature || delivery.ageSeconds)) {
      throw new Error("Only HTTP deliveries are signed: call deliverTo() first");
    }
    const envelope = structuredClone(original);
    if (delivery.team) forgeTeam(envelope.payload, delivery.team);
    delivery.tamper?.(envelope.payload);
    this.last = envelope;
    const [ack] = await Promise.all([
      this.send(envelope, delivery),
      delivery.twice && this.send(envelope, delivery),
    ]);
    this.workspace.changed();
    return ack;
  }

  /** Events, unlike clicks and commands, are retried. */
  async deliverEvent(payload: Fields, delivery: Delivery = {}, retry = 0): Promise<Ack> {
    const ack = await this.deliver({ type: "events_api", payload, retry }, delivery);
    if (ack.ok) return ack;
    if (retry === 0) return this.deliverEvent(payload, delivery, 1);
    const delay = LATER_EVENT_RETRIES_MS[retry - 1];
    const again = (): void => {
      if (!this.closed && this.connected()) void this.deliverEvent(payload, delivery, retry + 1);
    };
    if (delay && !delivery.badSignature && !delivery.ageSeconds) setTimeout(again, delay).unref();
    return ack;
  }

  async replay(delivery?: Delivery): Promise<Ack> {
    if (!this.last) throw new Error("Nothing has been delivered yet");
    return this.deliver(this.last, delivery);
  }

  close(): void {
    this.closed = true;
    this.sockets.close();
  }

  private send(envelope: Envelope, delivery: Delivery): Promise<Ack> {
    const url = this.targets[this.turn++ % this.targets.length];
    return url ? postSigned(this.workspace, url, envelope, delivery) : this.sockets.send(envelope);
  }
}
