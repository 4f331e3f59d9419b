import type { Logger } from "pino";
import type { Entry } from "../audit/entry.ts";
import type { Database } from "../db/database.ts";
import { startLoop } from "../service/loop.ts";
import { lastSeq, notableAfter, PAGE } from "./notable.ts";

const POLL_MS = 200;

/** Follows the log's notable entries, whichever replica wrote them, with one query for all listeners. */
export interface Feed {
  /** Returns the function that unsubscribes. */
  subscribe(listener: (entries: Entry[]) => void): () => void;
  wake(): void;
  stop(): Promise<void>;
}

export async function startFeed(db: Database, log: Logger): Promise<Feed> {
  const listeners = new Set<(entries: Entry[]) => void>();
  let cursor = await lastSeq(db.orm);
  const loop = startLoop("feed", POLL_MS, log, async () => {
    const entries = await notableAfter(db.orm, cursor);
    cursor = entries.at(-1)?.seq ?? cursor;
    if (entries.length > 0) for (const listener of listeners) listener(entries);
    return entries.length === PAGE;
  });
  db.listen("countersign", loop.wake);
  return {
    ...loop,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
