import type { Logger } from "pino";
import type { Entry } from "../audit/entry.ts";
import type { Database } from "../db/database.ts";
import { startLoop } from "../service/loop.ts";
import { lastSeq, notableAfter, PAGE } from "./notable.ts";

const POLL_MS = 200;
const CURRENT_MS = 5000;

/** Follows the log's notable entries, whichever replica wrote them, with one query for all listeners. */
export interface Feed {
  /** Returns the function that unsubscribes. */
  subscribe(listener: (entries: Entry[]) => void): () => void;
  /** Whether the log was read in the last few seconds. */
  current(): boolean;
  wake(): void;
  stop(): Promise<void>;
}

export async function startFeed(db: Database, log: Logger): Promise<Feed> {
  const listeners = new Set<(entries: Entry[]) => void>();
  let cursor = await lastSeq(db.orm);
  let readAt = performance.now();
  const loop = startLoop("feed", POLL_MS, log, async () => {
    const entries = await notableAfter(db.orm, cursor);
    readAt = performance.now();
    cursor = entries.at(-1)?.seq ?? cursor;
    if (entries.length > 0) for (const listener of listeners) listener(entries);
    return entries.length === PAGE;
  });
  db.listen("countersign", loop.wake);
  return {
    ...loop,
    current: () => performance.now() - readAt < CURRENT_MS,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
