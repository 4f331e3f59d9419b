import { randomBytes } from "node:crypto";
import { parseCall } from "../approvals/decided.ts";
import { GENESIS, type Head } from "../audit/entry.ts";
import type { Line } from "../db/database.ts";
import type { Command } from "./books.ts";
import { Cache } from "./cache.ts";
import { Draft, type Keys, type Outcome } from "./draft.ts";
import { read, type Sealed, seal, write } from "./statements.ts";
import { perTable, TABLES } from "./tables.ts";

const CACHE_CHARACTERS = 8 * 1024 * 1024;
/** Batches in a row that must have met no other writer and no unexpected row before reads are skipped. */
const CALM_BATCHES = 2;

export type Committed = { outcomes: Outcome[]; notable: boolean };

/**
 * Commits batches in one of two ways. `locked` locks, reads, applies and writes: two round trips. `ahead`
 * applies to the cache and sends a single statement that checks the cache was right. Its answer need not be
 * awaited before the next is sent, since a batch built on one that failed fails its own check.
 */
export class Writer {
  readonly replica = randomBytes(6).toString("base64url");
  readonly #caches = perTable(() => new Cache(CACHE_CHARACTERS));
  /** Cached rows of earlier epochs are outdated. An epoch ends when someone else has written. */
  #epoch = 0;
  /** The head once every batch sent has committed, and the last that is known to have. */
  #sent: Head = GENESIS;
  #confirmed: Head = GENESIS;
  #calm = 0;
  /** The database's clock less this process's monotonic one. */
  #clockGap = 0;

  constructor(
    private readonly line: Line,
    private readonly clockOffset: () => number,
  ) {}

  now(): number {
    return Math.floor(performance.now() + this.#clockGap) + this.clockOffset();
  }

  /** Null if the batch needs `locked`. Resolves to null if it was refused, and then nothing was written. */
  ahead(commands: Command<unknown>[]): Promise<Committed | null> | null {
    if (this.#calm < CALM_BATCHES) return null;
    const draft = new Draft(this.#caches, this.#epoch, this.#sent.seq, this.now());
    const outcomes = commands.map((command) => draft.run(command));
    if (draft.doubtful || draft.needsClock) {
      draft.undo();
      return null;
    }
    return this.#send(draft, outcomes, draft.now - this.clockOffset());
  }

  /** Only when nothing else is in flight. */
  async locked(commands: Command<unknown>[]): Promise<Committed | null> {
    try {
      // No cached row is of epoch -1, so this rehearsal lists every key that the batch is likely to touch.
      const rehearsal = new Draft(this.#caches, -1, this.#confirmed.seq, this.now());
      for (const command of commands) rehearsal.run(command);
      rehearsal.undo();
      this.#calm += 1;
      // Read once: a new run's keys follow from the time, so a clock that moved would ask for new rows for ever.
      const [, now] = await Promise.all([this.line.control("begin"), this.#load(rehearsal.assumed)]);
      for (;;) {
        const draft = new Draft(this.#caches, this.#epoch, this.#sent.seq, now + this.clockOffset());
        const outcomes = commands.map((command) => draft.run(command));
        if (TABLES.every((table) => draft.assumed[table].size === 0)) {
          const [committed] = await Promise.all([this.#send(draft, outcomes), this.line.control("commit")]);
          return committed;
        }
        draft.undo();
        await this.#load(draft.assumed);
      }
    } catch (error) {
      this.#distrust();
      this.line.control("rollback").catch(() => {});
      throw error;
    }
  }

  async #load(keys: Keys): Promise<number> {
    const { now, head, rows } = await read(this.line, keys);
    this.#clockGap = now - performance.now();
    if (head.hash !== this.#confirmed.hash) this.#distrust();
    this.#sent = head;
    this.#confirmed = head;
    // A row that the cache has never seen would have been taken to be absent.
    if (rows.some(({ table, key }) => !this.#caches[table].get(key))) this.#calm = 0;
    this.#noteAbsent(keys, true);
    for (const { table, key, doc } of rows) {
      this.#caches[table].set(key, {
        row: table === "calls" ? parseCall(doc) : JSON.parse(doc),
        epoch: this.#epoch,
      });
      if (table === "calls") this.#caches.calls.weigh(doc.length);
    }
    return now;
  }

  async #send(draft: Draft, outcomes: Outcome[], assumedNow?: number): Promise<Committed | null> {
    const epoch = this.#epoch;
    let batch: Sealed;
    let now: number | null;
    try {
      batch = seal(draft, this.#sent, this.replica);
      this.#sent = batch.head;
      now = await write(this.line, batch, draft.assumed, assumedNow);
    } catch (error) {
      this.#distrust();
      throw error;
    }
    if (now === null) {
      this.#calm = 0;
      for (const { table, key } of draft.changes) this.#caches[table].delete(key);
      return null;
    }
    this.#clockGap = now - performance.now();
    this.#confirmed = batch.head;
    if (epoch === this.#epoch) this.#noteAbsent(draft.assumed, false);
    this.#caches.calls.weigh(batch.entries.length + batch.firstCalls.length + batch.rows.calls.length);
    for (const table of TABLES) this.#caches[table].trim();
    return { outcomes, notable: batch.notable };
  }

  /** Without `overwrite`, rows that this batch or a later one has put are left alone. */
  #noteAbsent(keys: Keys, overwrite: boolean): void {
    const absent = { row: undefined, epoch: this.#epoch };
    for (const table of TABLES) {
      const cache = this.#caches[table];
      for (const key of keys[table])
        if (overwrite || cache.get(key)?.epoch !== this.#epoch) cache.set(key, absent);
    }
  }

  #distrust(): void {
    this.#epoch += 1;
    this.#calm = 0;
  }
}
