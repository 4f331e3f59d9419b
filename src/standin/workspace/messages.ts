import type { Message } from "./types.ts";

type Draft = Omit<Message, "type" | "ts" | "edits">;

/** Messages by `ts`, which is unique across the workspace here, with an index for each way they are read. */
export class MessageStore {
  private readonly byTs = new Map<string, Message>();
  private readonly indexes = new Map<string, Map<string, Message>>();
  private lastMicros = 0;

  constructor(private readonly now: () => number) {}

  nextTs(): string {
    this.lastMicros = Math.max(this.lastMicros + 1, Math.floor(this.now()) * 1000);
    const digits = String(this.lastMicros).padStart(7, "0");
    return `${digits.slice(0, -6)}.${digits.slice(-6)}`;
  }

  add(draft: Draft): Message {
    return this.put({ ...draft, type: "message", ts: this.nextTs(), edits: 0 });
  }

  put(message: Message): Message {
    this.byTs.set(message.ts, message);
    for (const key of indexKeys(message)) {
      const index = this.indexes.get(key) ?? new Map<string, Message>();
      this.indexes.set(key, index.set(message.ts, message));
    }
    return message;
  }

  remove(message: Message): void {
    this.byTs.delete(message.ts);
    for (const key of indexKeys(message)) this.indexes.get(key)?.delete(message.ts);
  }

  get(ts: string): Message | undefined {
    return this.byTs.get(ts);
  }

  /** A message that the Web API can reach: ephemeral ones are out of its sight. */
  find(channel: string, ts: string): Message | undefined {
    return this.indexes.get(`channel ${channel}`)?.get(ts);
  }

  all(): Message[] {
    return this.read("all");
  }

  inChannel(channel: string): Message[] {
    return this.read(`channel ${channel}`);
  }

  replies(ts: string): Message[] {
    return this.read(`thread ${ts}`);
  }

  ephemerals(user: string): Message[] {
    return this.read(`ephemeral ${user}`);
  }

  private read(key: string): Message[] {
    return [...(this.indexes.get(key)?.values() ?? [])];
  }
}

function indexKeys(message: Message): string[] {
  if (message.visibleTo) return [`ephemeral ${message.visibleTo}`];
  const keys = ["all", `channel ${message.channel}`];
  return message.thread_ts ? [...keys, `thread ${message.thread_ts}`] : keys;
}

/** Whether a message shows in its channel, as opposed to only in a thread. */
export const isTopLevel = (message: Message): boolean => !message.thread_ts;
