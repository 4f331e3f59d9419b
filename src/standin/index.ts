import type {
  Ack,
  Button,
  ClickOptions,
  Delivery,
  Faults,
  InputValue,
  Ping,
  Refusal,
  Settings,
  Traffic,
} from "./types.ts";
import type { Channel, Group, Message, Person, Surface, View } from "./workspace/types.ts";

export { validateBlocks, validateView } from "./blocks/validate.ts";
export { validateManifest } from "./manifest.ts";
export { startStandIn } from "./start.ts";
export type * from "./types.ts";
export { DEFAULT_CHANNELS } from "./workspace/defaults.ts";
export type * from "./workspace/types.ts";

/**
 * A local stand-in for Slack, which real Bolt and WebClient talk to.
 * People are named by id, channels by id or `#name`, and a person's DM with the bot by the person's id.
 * A mistake in a test (no such button, input or person) throws and lists what there is.
 */
export interface StandIn {
  /** The web page, such as `http://127.0.0.1:4000`. The Web API is under `/api/`. */
  readonly url: string;
  /** `SLACK_API_URL`, `SLACK_BOT_TOKEN`, and `SLACK_APP_TOKEN` or `SLACK_SIGNING_SECRET`. */
  env(transport: "socket" | "http"): Record<string, string>;
  /**
   * Delivers by signed HTTP to these loopback URLs in turn; a URL with no path gets `/slack/events`.
   * With none (the default), payloads go to the open sockets in turn.
   */
  deliverTo(urls: string | string[]): void;
  /** How many Socket Mode connections are open. */
  sockets(): number;

  /** The workspace, by id. Change entries or the maps at any time. */
  readonly people: Map<string, Person>;
  readonly channels: Map<string, Channel>;
  readonly groups: Map<string, Group>;
  readonly settings: Settings;

  /**
   * Presses a button, confirming its dialog if it has one, on exactly this snapshot, however stale.
   * For a select or overflow menu, give the option's label.
   */
  click(user: string, surface: Surface, label: string, options?: ClickOptions): Promise<Ack>;
  /** Fills the person's top modal by input label and submits it. Other inputs keep what they hold. */
  submit(user: string, values?: Record<string, InputValue>, options?: Delivery): Promise<Ack>;
  /** Presses the top modal's close button. */
  closeModal(user: string): Promise<Ack>;
  /** Types `/agent-kill run 7`, or just `run 7` for the first command, in the first channel by default. */
  command(user: string, text: string, options?: Delivery & { channel?: string }): Promise<Ack>;
  /** Sends `app_home_opened`. Bolt acks before it publishes, so `waitFor` the view. */
  openHome(user: string, options?: Delivery): Promise<Ack>;

  /** Oldest first, thread replies included (they have `thread_ts`). With no channel: all of them. */
  messages(channel?: string): Message[];
  /** The replies under a message. */
  thread(parent: Message): Message[];
  /** The message as it is now. */
  latest(message: Message): Message;
  /** What only this person was shown, oldest first: ephemeral posts and replies to commands and clicks. */
  ephemerals(user: string): Message[];
  /** The top of the person's stack of modals. */
  modal(user: string): View | undefined;
  home(user: string): View | undefined;
  /** What a reader sees, a line a block: `@Meera` for a mention, `[Approve]` for a button, dates in UTC. */
  textOf(surface: Surface | undefined): string;
  /** The labels of its buttons, in order. */
  buttonsOf(surface: Surface | undefined): string[];
  /** Its buttons with their ids, values, styles and dialogs. */
  buttonDetailsOf(surface: Surface | undefined): Button[];
  /**
   * Resolves with the predicate's first truthy result, checking whenever anything changes in the stand-in.
   * After the timeout (10 s by default) it rejects with the predicate, recent messages and any refusals.
   */
  waitFor<T>(predicate: () => T, timeoutMs?: number): Promise<Exclude<T, false | 0 | "" | null | undefined>>;

  readonly traffic: Traffic[];
  readonly refusals: Refusal[];
  readonly pings: Ping[];
  readonly faults: Faults;

  /** Adds a line to the page's "Agent" panel. */
  log(line: string): void;
  close(): Promise<void>;
}
