import type { HomeView } from "@slack/types";
import type { SlackContext } from "../context.ts";
import type { Found } from "../directory.ts";
import { classify } from "../failure.ts";

/** Slack does not say when someone leaves App Home, so it is kept fresh this long after they last used it. */
const WATCH_MS = 10 * 60_000;
const DEBOUNCE_MS = 300;

/** Slack allows 100 publishes a minute among all replicas; most are left for people who open or click. */
const REST_PER_PUBLISH_MS = 2000;
const MOST_IN_A_PASS = 10;

/** A refresh that nobody asked for reuses a look-up this long, since clicks share that rate limit. */
const PERSON_MS = 30_000;

interface Viewer {
  id: string;
  usedAt: number;
  stale: boolean;
  known?: { person: Found; at: number };
  /** The JSON that Slack last accepted from this replica. */
  published?: string;
  /** The publish under way. The next waits for it, so that an older view never lands last. */
  turn: Promise<unknown>;
}

/** Keeps App Home up to date for those who used it lately. Losing this state only ends their refreshes. */
export class Viewers {
  readonly #viewers = new Map<string, Viewer>();
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(
    private readonly ctx: SlackContext,
    private readonly draw: (person: Found, asked: boolean) => Promise<HomeView>,
  ) {}

  /** Publishes now, for someone who has just opened App Home or clicked in it. */
  async show(id: string): Promise<void> {
    const viewer = this.#viewers.get(id) ?? { id, usedAt: 0, stale: false, turn: Promise.resolve() };
    viewer.usedAt = this.ctx.core.now();
    this.#viewers.set(id, viewer);
    await this.#publish(viewer, true);
  }

  /** Marks every view as possibly out of date. */
  changed(): void {
    for (const viewer of this.#viewers.values()) viewer.stale = true;
    if (this.#viewers.size > 0) this.#schedule(DEBOUNCE_MS);
  }

  /** Refreshes the stale views that have waited longest. Returns how long to rest before the next pass. */
  async #refresh(): Promise<number> {
    const now = this.ctx.core.now();
    for (const { id, usedAt } of this.#viewers.values())
      if (now - usedAt > WATCH_MS) this.#viewers.delete(id);
    let restMs = 0;
    for (const viewer of this.#stale().slice(0, MOST_IN_A_PASS)) {
      // To the back of the line, which is the map's order.
      this.#viewers.delete(viewer.id);
      this.#viewers.set(viewer.id, viewer);
      restMs += await this.#publish(viewer, false);
    }
    return restMs;
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #stale(): Viewer[] {
    return [...this.#viewers.values()].filter((viewer) => viewer.stale);
  }

  #schedule(inMs: number): void {
    if (this.#timer || this.#stopped) return;
    this.#timer = setTimeout(async () => {
      const restMs = await this.#refresh();
      this.#timer = undefined;
      if (restMs > 0 || this.#stale().length > 0) this.#schedule(Math.max(restMs, DEBOUNCE_MS));
    }, inMs).unref();
  }

  #publish(viewer: Viewer, asked: boolean): Promise<number> {
    const turn = viewer.turn.then(() => this.#send(viewer, asked));
    viewer.turn = turn;
    return turn;
  }

  /** Never throws. Returns the rest that it earned. */
  async #send(viewer: Viewer, asked: boolean): Promise<number> {
    const { core, client, directory } = this.ctx;
    viewer.stale = false;
    try {
      if (asked || !viewer.known || viewer.known.person.failed || core.now() - viewer.known.at > PERSON_MS) {
        viewer.known = { person: await directory.person(viewer.id), at: core.now() };
      }
      const { person } = viewer.known;
      // Slack's failure to look them up is no reason to take away what they are reading.
      if (!asked && person.failed && person.barred) return this.#retry(viewer, REST_PER_PUBLISH_MS);
      const view = await this.draw(person, asked);
      const json = JSON.stringify(view);
      if (!asked && json === viewer.published) return 0;
      viewer.published = undefined;
      await client.views.publish({ user_id: viewer.id, view });
      viewer.published = json;
      return REST_PER_PUBLISH_MS;
    } catch (error) {
      this.ctx.report(error, "publish App Home");
      const { kind, retryAfterMs = REST_PER_PUBLISH_MS } = classify(error);
      const isHopeless = kind === "needs_fix" || kind === "payload";
      return isHopeless ? REST_PER_PUBLISH_MS : this.#retry(viewer, retryAfterMs);
    }
  }

  #retry(viewer: Viewer, inMs: number): number {
    viewer.stale = true;
    this.#schedule(inMs);
    return inMs;
  }
}
