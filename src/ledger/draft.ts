import { parseCall } from "../approvals/decided.ts";
import type { NewEntry } from "../audit/entry.ts";
import type { Books, Command } from "./books.ts";
import type { Cache, Cached } from "./cache.ts";
import { perTable, type Rows, type Table } from "./tables.ts";

/** `ledger_write` refuses a batch whose idea of the time is further out than this. */
const CLOCK_TOLERANCE_MS = 1000;

export type Outcome = { value: unknown } | { error: unknown };
export type Change = { table: Table; key: string; after: Cached; before: Cached | undefined };
export type Keys = Record<Table, Set<string>>;

/**
 * One run of a batch against the cache. It never waits for the database: a row that the cache does not have
 * is taken to be absent and noted in `assumed`, and the batch stands only if the database then agrees.
 */
export class Draft implements Books {
  readonly assumed: Keys = perTable(() => new Set());
  readonly changes: Change[] = [];
  readonly entries: { entry: NewEntry; notable: boolean }[] = [];
  /** Set when the batch rests on something too likely to be wrong to be worth sending unread. */
  doubtful = false;
  /** Set when a deadline was too near for an estimate of the time. */
  needsClock = false;

  constructor(
    private readonly caches: Record<Table, Cache>,
    private readonly epoch: number,
    private readonly lastSeq: number,
    readonly now: number,
  ) {}

  get nextSeq(): number {
    return this.lastSeq + this.entries.length + 1;
  }

  get<T extends Table>(table: T, key: string): Rows[T] | undefined {
    const cached = this.caches[table].get(key);
    if (cached?.epoch !== this.epoch) {
      this.assumed[table].add(key);
      // An outdated row still leads the command to the other rows it will need, so one read finds them all.
      if (cached?.row) this.doubtful = true;
    }
    return (typeof cached?.row === "string" ? parseCall(cached.row) : cached?.row) as Rows[T] | undefined;
  }

  need<T extends Table>(table: T, key: string): Rows[T] | undefined {
    const row = this.get(table, key);
    if (!row && this.assumed[table].has(key)) this.doubtful = true;
    return row;
  }

  put<T extends Table>(table: T, key: string, row: Rows[T]): void {
    const cache = this.caches[table];
    const after = { row, epoch: this.epoch };
    this.changes.push({ table, key, after, before: cache.get(key) });
    cache.set(key, after);
  }

  passed(deadline: number): boolean {
    if (Math.abs(deadline - this.now) <= CLOCK_TOLERANCE_MS) this.needsClock = true;
    return this.now >= deadline;
  }

  record(entry: NewEntry, notable = false): void {
    this.entries.push({ entry, notable });
  }

  run(command: Command<unknown>): Outcome {
    const changes = this.changes.length;
    const entries = this.entries.length;
    try {
      const value = command.apply(this);
      // Replicas tell that their cache is current by the head of the log, so no change may leave it in place.
      if (this.changes.length > changes && this.entries.length === entries) {
        throw new Error("A ledger command changed a row without an audit entry.");
      }
      return { value };
    } catch (error) {
      this.undo(changes);
      this.entries.length = entries;
      return { error };
    }
  }

  undo(keep = 0): void {
    for (const { table, key, before } of this.changes.splice(keep).reverse()) {
      if (before) this.caches[table].set(key, before);
      else this.caches[table].delete(key);
    }
  }
}
