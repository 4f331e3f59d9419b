// The two statements of migrations/0001_ledger.sql.

import type { Call } from "../approvals/call.ts";
import { entryText, GENESIS, type Head, link } from "../audit/entry.ts";
import type { Line } from "../db/database.ts";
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
    const [table, key, doc] = text.split(FIELD) as [Table, string, string?];
    if (!doc) throw new Error(`The audit entry of call ${key} is missing. Run countersign audit verify.`);
    return { table, key, doc };
  });
  return { now: Number(now), head: hash ? { seq: Number(seq), hash } : GENESIS, rows };
}

function encodeChange({ table, key, after }: Change): string {
  return encodeRow(table, key, after.row as Rows[Table], JSON.stringify(after.row));
}

function encodeCall({ key, after }: Change, textOf: (seq: number) => string | undefined): string {
  const call = after.row as Call;
  const doc = call.decisionSeq === undefined ? JSON.stringify(call) : "";
  // A call is seldom read again, and one string is far less for the garbage collector to carry than its objects.
  after.row = call.decisionSeq === undefined ? doc : textOf(call.decisionSeq);
  return encodeRow("calls", key, call, doc);
}

/** `replica` also keeps two replicas from ever reaching the same head by different batches. */
export function seal(draft: Draft, base: Head, replica: string): Sealed {
  const at = new Date(draft.now).toISOString();
  let { seq, hash } = base;
  const texts: string[] = [];
  const entries = draft.entries.map(({ entry, notable }) => {
    seq += 1;
    const text = entryText(entry, seq, at, replica);
    texts.push(text);
    hash = link(hash, text);
    return seq + FIELD + (entry.run_no ?? "") + FIELD + (notable ? "t" : "f") + FIELD + hash + FIELD + text;
  });
  const textOf = (seq: number): string | undefined => texts[seq - base.seq - 1];

  const latest = perTable(() => new Map<string, Change>());
  for (const change of draft.changes) latest[change.table].set(change.key, change);
  const firstCalls: string[] = [];
  const changedCalls: string[] = [];
  for (const change of latest.calls.values()) {
    (draft.assumed.calls.delete(change.key) ? firstCalls : changedCalls).push(encodeCall(change, textOf));
  }
  return {
    base,
    head: { seq, hash },
    notable: draft.entries.some(({ notable }) => notable),
    entries: entries.join(ROW),
    firstCalls: firstCalls.join(ROW),
    rows: perTable((table) =>
      (table === "calls" ? changedCalls : Array.from(latest[table].values(), encodeChange)).join(ROW),
    ),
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
