// The two statements of migrations/0001_ledger.sql.

import { GENESIS, type Head, link } from "../audit/entry.ts";
import type { Line } from "../db/database.ts";
import { canonicalJson } from "../json/canonical.ts";
import type { Change, Draft, Keys } from "./draft.ts";
import { encodeRow, FIELD, perTable, ROW, type Rows, TABLES, type Table } from "./tables.ts";

const placeholders = (count: number): string =>
  Array.from({ length: count }, (_, n) => `$${n + 1}`).join(", ");
const READ = `select ledger_read(${placeholders(TABLES.length)})`;
const WRITE = `select ledger_write(${placeholders(5 + 2 * TABLES.length)})`;

export type Stored = { now: number; head: Head; rows: { table: Table; key: string; doc: string }[] };

/** A batch ready to be written on top of `base`. */
export interface Sealed {
  base: Head;
  head: Head;
  notable: boolean;
  entries: string;
  /** Calls that are taken to be new. They are in neither `rows` nor the keys assumed absent. */
  firstCalls: string;
  rows: Record<Table, string>;
}

function keyLists(keys: Keys): string[] {
  return TABLES.map((table) => [...keys[table]].join(ROW));
}

export async function read(line: Line, keys: Keys): Promise<Stored> {
  const [first = "", ...rest] = (await line.ask(READ, keyLists(keys))).split(ROW);
  const [now, seq, hash] = first.split(FIELD);
  const rows = rest.map((text) => {
    const [table, key, doc] = text.split(FIELD) as [Table, string, string];
    return { table, key, doc };
  });
  return { now: Number(now), head: hash ? { seq: Number(seq), hash } : GENESIS, rows };
}

function encodeChange({ table, key, after }: Change): string {
  const row = after.row as Rows[Table];
  const doc = JSON.stringify(row);
  // A call is seldom read again, and one string is far less for the garbage collector to carry than its objects.
  if (table === "calls") after.row = doc;
  return encodeRow(table, key, row, doc);
}

/** `replica` also keeps two replicas from ever reaching the same head by different batches. */
export function seal(draft: Draft, base: Head, replica: string): Sealed {
  const at = new Date(draft.now).toISOString();
  let { seq, hash } = base;
  const entries = draft.entries.map(({ entry, notable }) => {
    seq += 1;
    const text = canonicalJson(Object.assign(entry, { seq, at, replica }));
    hash = link(hash, text);
    return seq + FIELD + (entry.run_no ?? "") + FIELD + (notable ? "t" : "f") + FIELD + hash + FIELD + text;
  });

  const latest = perTable(() => new Map<string, Change>());
  for (const change of draft.changes) latest[change.table].set(change.key, change);
  const firstCalls: string[] = [];
  for (const [key, change] of latest.calls) {
    if (draft.assumed.calls.delete(key) && latest.calls.delete(key)) firstCalls.push(encodeChange(change));
  }
  return {
    base,
    head: { seq, hash },
    notable: draft.entries.some(({ notable }) => notable),
    entries: entries.join(ROW),
    firstCalls: firstCalls.join(ROW),
    rows: perTable((table) => Array.from(latest[table].values(), encodeChange).join(ROW)),
  };
}

/** Resolves to the database's time, or to null if the head had moved or an assumption was wrong. */
export async function write(
  line: Line,
  batch: Sealed,
  absent: Keys,
  assumedNow?: number,
): Promise<number | null> {
  const answer = await line.ask(WRITE, [
    batch.base.hash,
    assumedNow === undefined ? "" : String(assumedNow),
    batch.notable ? "notify" : "",
    batch.entries,
    batch.firstCalls,
    ...keyLists(absent),
    ...TABLES.map((table) => batch.rows[table]),
  ]);
  return answer === "" ? null : Number(answer);
}
