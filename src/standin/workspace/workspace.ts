import type { Ping, Refusal, Settings, StandInOptions, Traffic } from "../types.ts";
import { DEFAULT_SETTINGS } from "./defaults.ts";
import { Directory } from "./directory.ts";
import { MessageStore } from "./messages.ts";
import { Tickets } from "./tickets.ts";
import type { Message } from "./types.ts";
import { ViewStore } from "./views.ts";

/** Where the answer to a `response_url` goes. */
export interface ReplyTarget {
  user: string;
  channel: string;
  /** The clicked message; a command has none. */
  source?: Message;
}

/** Everything that the stand-in knows. */
export class Workspace {
  url = "";
  readonly now: () => number;
  readonly settings: Settings;
  readonly directory: Directory;
  readonly messages: MessageStore;
  readonly views = new ViewStore();
  readonly triggers: Tickets<{ user: string }>;
  readonly responseUrls: Tickets<ReplyTarget>;
  /** Messages posted with both kinds of unfurling off, by `ts`. */
  readonly withoutUnfurls = new Set<string>();
  readonly traffic: Traffic[] = [];
  readonly refusals: Refusal[] = [];
  readonly pings: Ping[] = [];
  readonly agentLog: string[] = [];
  private readonly watchers = new Set<() => void>();

  constructor(options: StandInOptions) {
    const { port: _port, people: _people, channels: _channels, groups: _groups, now, ...settings } = options;
    const given = Object.entries(settings).filter(([, value]) => value !== undefined);
    this.settings = structuredClone({ ...DEFAULT_SETTINGS, ...Object.fromEntries(given) });
    this.now = now ?? Date.now;
    this.directory = new Directory(options);
    this.messages = new MessageStore(this.now);
    this.triggers = new Tickets(this.now);
    this.responseUrls = new Tickets(this.now);
  }

  /** Calls the watcher after every change, until the returned function is called. */
  watch(watcher: () => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  changed(): void {
    for (const watcher of this.watchers) watcher();
  }
}
