import { type Head, link } from "../entry.ts";
import type { StoredEntry } from "../export/format.ts";
import { entriesAre, Fault } from "./fault.ts";

// Keys are sorted, so only strings follow an entry's own `seq`, and its `run_no` comes just before. A string
// cannot hold this text, whose quotes it would have to escape.
const SEQ = ',"seq":';

/** The number inside the hashed text, as opposed to the one beside it. */
export function hashedSeq(text: string): number {
  const at = text.lastIndexOf(SEQ) + SEQ.length;
  return Number.parseInt(text.slice(at, at + 16), 10);
}

function isFiledUnder(text: string, runNo: number | null): boolean {
  return text.endsWith(runNo === null ? '"' : `,"run_no":${runNo}`, text.lastIndexOf(SEQ));
}

/** The head after this entry. Throws the `Fault` if the entry does not follow `head`. */
export function follow(head: Head, entry: StoredEntry): Head {
  const due = head.seq + 1;
  const own = hashedSeq(entry.text);
  if (own > due) {
    const unsigned = head.seq === 0 ? ", and no signed checkpoint says that the log was pruned" : "";
    throw new Fault("missing", due, `${entriesAre(due, own - 1)} missing${unsigned}.`);
  }
  if (own < due)
    throw new Fault("reordered", due, `Entry ${own} is out of order: it stands where ${due} belongs.`);
  if (link(head.hash, entry.text) !== entry.hash) {
    const otherwise = head.seq > 0 ? ` (Or entry ${head.seq} was, and given a new hash.)` : "";
    throw new Fault("altered", due, `Entry ${due} was altered: it does not match its hash.${otherwise}`);
  }
  if (entry.seq !== due)
    throw new Fault("altered", due, `Entry ${due} was altered: it is numbered ${entry.seq}.`);
  if (!isFiledUnder(entry.text, entry.runNo)) {
    throw new Fault(
      "altered",
      due,
      `Entry ${due} was altered: its run_no was changed, which hides it from its run.`,
    );
  }
  return entry;
}
