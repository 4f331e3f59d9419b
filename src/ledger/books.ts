import type { NewEntry } from "../audit/entry.ts";
import type { Rows, Table } from "./tables.ts";

/** The stored state as a command sees it: all earlier commands applied, and nothing else happening. */
export interface Books {
  /** The database's time in milliseconds. */
  readonly now: number;
  /** The number that the next entry will get. */
  readonly nextSeq: number;
  /** For a row that is usually new or in recent use. */
  get<T extends Table>(table: T, key: string): Rows[T] | undefined;
  /** The same, for a row that probably exists. The choice affects only speed. */
  need<T extends Table>(table: T, key: string): Rows[T] | undefined;
  put<T extends Table>(table: T, key: string, row: Rows[T]): void;
  /** Whether the database's clock has reached this moment. */
  passed(deadline: number): boolean;
  /** Appends an audit entry. Every command that puts a row must. A `notable` one reaches the feed. */
  record(entry: NewEntry, notable?: boolean): void;
}

export interface Command<Result> {
  /** `urgent` goes first. The other lanes, one for each agent, take turns. */
  lane: string;
  /** Roughly how many bytes it carries. */
  weight?: number;
  /**
   * May run several times, and only the last counts, so it must change nothing but the books. Throwing undoes
   * its changes. Returning a `Refusal` keeps them, such as the refusal's entry, and then fails the caller.
   */
  apply(books: Books): Result;
}
