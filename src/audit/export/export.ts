import type { Orm } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import type { Core } from "../../service/core.ts";
import { checkpointsBetween, headOf, lastCheckpoint } from "../checkpoints/store.ts";
import { signCheckpoint } from "../checkpoints/token.ts";
import { CSV_HEADER, csvEnd, csvRow } from "./csv.ts";
import { type Filter, isEmpty } from "./filter.ts";
import { entryLine, FORMAT, noteLine, type StoredEntry } from "./format.ts";
import { encodeLines } from "./lines.ts";
import { pagesOf, type Range } from "./pages.ts";

/** In entries. Checkpoints are few, so most pages need no query for theirs. */
const CHECKPOINTS_AHEAD = 20_000;

interface ExportRequest {
  format: "jsonl" | "csv";
  filter: Filter;
  /** The last entry to look at; by default the last there is when the export starts. */
  through?: number;
}

type Pieces = AsyncGenerator<string | Buffer>;

/** The lines that only a whole export has, around its entries. */
type Proofs = { opening?: string; beyond?: string; closing: string };

async function* csv(pages: AsyncIterable<StoredEntry[]>): Pieces {
  yield CSV_HEADER;
  let entries = 0;
  for await (const page of pages) {
    entries += page.length;
    yield encodeLines(page.map(csvRow));
  }
  yield csvEnd(entries);
}

/** Writes pages in turn. Each stored checkpoint follows the entry that it signs, so a reader need remember none. */
function withCheckpoints(orm: Orm): (page: StoredEntry[]) => Promise<string[]> {
  const signed = new Map<number, string>();
  let knownThrough = 0;
  return async (page) => {
    const last = page.at(-1)?.seq ?? 0;
    if (last > knownThrough) {
      signed.clear();
      knownThrough = last + CHECKPOINTS_AHEAD;
      for (const { seq, token } of await checkpointsBetween(orm, (page[0]?.seq ?? 1) - 1, knownThrough))
        signed.set(seq, (signed.get(seq) ?? "") + noteLine({ checkpoint: token }));
    }
    return page.map((entry) => entryLine(entry) + (signed.get(entry.seq) ?? ""));
  };
}

async function* jsonLines(core: Core, range: Range, filter: Filter, proofs?: Proofs): Pieces {
  const { orm } = core.db;
  const exportedAt = new Date(core.now()).toISOString();
  yield noteLine({ format: FORMAT, exported_at: exportedAt, ...range, ...(!proofs && { filter }) });
  if (proofs?.opening) yield noteLine({ checkpoint: proofs.opening });
  const signedLines = withCheckpoints(orm);
  let entries = 0;
  for await (const page of pagesOf(orm, range, filter)) {
    entries += page.length;
    yield encodeLines(proofs ? await signedLines(page) : page.map(entryLine));
  }
  if (proofs?.beyond) yield noteLine({ checkpoint: proofs.beyond });
  yield noteLine({ end: { entries, checkpoint: proofs?.closing } });
}

/** Fixes what the export covers, and gives its text piece by piece. The end marker comes only after all of it. */
export async function openExport(core: Core, { format, filter, through }: ExportRequest): Promise<Pieces> {
  const { orm } = core.db;
  const pruned = await lastCheckpoint(orm, "pruned");
  // Read before the head, so it can lie beyond that only if entries have been removed from the end.
  const furthest = await lastCheckpoint(orm, "checkpoint");
  const head = await headOf(orm, through);
  if (pruned && through !== undefined && through <= pruned.seq) {
    throw new Refusal("not_found", `Entries up to ${pruned.seq} have been pruned. They are in the archive.`);
  }
  const range = { after: pruned?.seq ?? 0, through: head.seq };
  if (format === "csv") return csv(pagesOf(orm, range, filter));
  if (!isEmpty(filter)) return jsonLines(core, range, filter);
  return jsonLines(core, range, filter, {
    opening: pruned?.token,
    beyond: through === undefined && furthest && furthest.seq > head.seq ? furthest.token : undefined,
    closing: signCheckpoint(core.keyring.signingKey, "checkpoint", head, core.now()).token,
  });
}
