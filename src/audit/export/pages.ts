import { setImmediate } from "node:timers/promises";
import { and, gt, inArray, lte, type SQL, sql } from "drizzle-orm";
import { type Orm, rowsOf } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { auditEntries } from "../../ledger/schema.ts";
import { findRuns } from "../../runs/queries.ts";
import { lastCheckpoint } from "../checkpoints/store.ts";
import { type Filter, matcher } from "./filter.ts";
import type { StoredEntry } from "./format.ts";

/** Decisions wait while a page is turned into text, so it is kept to a few milliseconds of work. */
const PAGE_ENTRIES = 1000;
const PAGE_BYTES = 2 * 1024 * 1024;

/** The entries above `after`, up to `through`. */
export type Range = { after: number; through: number };

type Row = { seq: string | number; run_no: string | number | null; hash: string; entry: string };

/** Bounded in bytes as well as rows, since a single entry can be a megabyte. */
async function readPage(
  orm: Orm,
  { after, through }: Range,
  condition: SQL | undefined,
): Promise<StoredEntry[]> {
  const rows = await rowsOf<Row>(
    orm,
    sql`select seq, run_no, hash, entry from (
          select *, sum(octet_length(entry)) over (order by seq rows unbounded preceding) as bytes
          from ${auditEntries}
          where ${and(gt(auditEntries.seq, after), lte(auditEntries.seq, through), condition)}
          order by seq limit ${sql.raw(String(PAGE_ENTRIES))}
        ) as page where bytes - octet_length(entry) < ${PAGE_BYTES} order by seq`,
  );
  return rows.map(({ seq, run_no, hash, entry }) => ({
    seq: Number(seq),
    runNo: run_no === null ? null : Number(run_no),
    hash,
    text: entry,
  }));
}

/**
 * Reads the log with one short query a page, and only when the next page is asked for: a slow reader holds no
 * connection, snapshot or memory. Pages are empty where the filter left nothing.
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
  for (let { after } = range; after < range.through; ) {
    const page = await readPage(orm, { ...range, after }, ofRuns);
    if (((await lastCheckpoint(orm, "pruned"))?.seq ?? 0) > after) {
      throw new Refusal("conflict", "The log was pruned while it was being exported. Export it again.");
    }
    yield page.filter((entry) => matches(entry.text));
    after = page.at(-1)?.seq ?? range.through;
    // The embedded database answers without a turn of the event loop, and decisions must not wait for an export.
    await setImmediate();
  }
}
