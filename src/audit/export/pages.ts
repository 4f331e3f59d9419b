import { setImmediate } from "node:timers/promises";
import { and, gt, inArray, lte, type SQL, sql } from "drizzle-orm";
import { type Orm, rowsOf } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { auditEntries } from "../../ledger/schema.ts";
import { findRuns } from "../../runs/queries.ts";
import { prunedThrough } from "../checkpoints/store.ts";
import { type Filter, matcher } from "./filter.ts";
import type { StoredEntry } from "./format.ts";

/** Decisions wait while a page is turned into text, so it is kept to a few milliseconds of work. */
const PAGE_ENTRIES = 1000;
const PAGE_BYTES = 2 * 1024 * 1024;
const SHORT_BYTES = 2048;

/** The entries above `after`, up to `through`. */
export type Range = { after: number; through: number };

/** The drivers differ on a bigint. `entry` is null where it is long. */
type Row = {
  seq: string | number;
  run_no: string | number | null;
  hash: string;
  entry: string | null;
  bytes: number;
};

function overtaken(): Refusal {
  return new Refusal("conflict", "The log was pruned while it was being exported. Export it again.");
}

async function textsOf(orm: Orm, rows: Row[]): Promise<Map<number, string>> {
  if (rows.length === 0) return new Map();
  const { seq, entry } = auditEntries;
  const wanted = rows.map((row) => Number(row.seq));
  const found = await orm.select({ seq, entry }).from(auditEntries).where(inArray(seq, wanted));
  return new Map(found.map((row) => [row.seq, row.entry]));
}

/**
 * Bounded in bytes as well as rows, since a single entry can be a megabyte. Long entries are fetched once the
 * page has been cut here: a running total in SQL makes the query half as dear again.
 */
async function readPage(
  orm: Orm,
  { after, through }: Range,
  condition: SQL | undefined,
): Promise<StoredEntry[]> {
  const rows = await rowsOf<Row>(
    orm,
    sql`select seq, run_no, hash, octet_length(entry) as bytes,
          case when octet_length(entry) <= ${sql.raw(String(SHORT_BYTES))} then entry end as entry
        from ${auditEntries}
        where ${and(gt(auditEntries.seq, after), lte(auditEntries.seq, through), condition)}
        order by seq limit ${sql.raw(String(PAGE_ENTRIES))}`,
  );
  let room = PAGE_BYTES;
  const page = rows.filter(({ bytes }) => {
    const fits = room > 0;
    room -= bytes;
    return fits;
  });
  const long = await textsOf(
    orm,
    page.filter(({ entry }) => entry === null),
  );
  return page.map(({ seq, run_no, hash, entry }) => {
    const text = entry ?? long.get(Number(seq));
    if (text === undefined) throw overtaken();
    return { seq: Number(seq), runNo: run_no === null ? null : Number(run_no), hash, text };
  });
}

/**
 * Reads the log with one short query a page, one page ahead of the reader: Postgres works while the last page
 * is sent, and a slow reader holds no connection or snapshot. Pages are empty where the filter left nothing.
 */
export async function* pagesOf(orm: Orm, range: Range, filter: Filter): AsyncGenerator<StoredEntry[]> {
  const matches = matcher(filter);
  const runs = filter.run_id === undefined ? undefined : await findRuns(orm, filter.run_id);
  const ofRuns =
    runs &&
    inArray(
      auditEntries.runNo,
      runs.map((run) => run.no),
    );
  const readAfter = (after: number): Promise<StoredEntry[]> | undefined => {
    if (after >= range.through) return undefined;
    const reading = readPage(orm, { ...range, after }, ofRuns);
    // Its failure is thrown where it is awaited, unless the reader has gone by then.
    reading.catch(() => {});
    return reading;
  };
  let { after } = range;
  for (let reading = readAfter(after); reading; ) {
    const page = await reading;
    // Pruning takes the start of the log, so a page that begins with the very next entry has lost nothing.
    if (page[0]?.seq !== after + 1 && (await prunedThrough(orm)) > after) throw overtaken();
    after = page.at(-1)?.seq ?? range.through;
    reading = readAfter(after);
    // Sends that query. The embedded database also answers without a turn of the event loop, and decisions must
    // not wait for an export.
    await setImmediate();
    yield page.filter((entry) => matches(entry.text));
  }
}
