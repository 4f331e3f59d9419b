// The lines of an export in JSON Lines. docs/audit.md describes them for those who write their own checker.
import { Refusal } from "../../errors.ts";
import { isObject } from "../../json/value.ts";
import type { Filter } from "./filter.ts";

export const FORMAT = "countersign-audit-1";

/** A row of the log. `text` is the entry exactly as it was hashed. */
export interface StoredEntry {
  seq: number;
  runNo: number | null;
  hash: string;
  text: string;
}

export interface Header {
  format: typeof FORMAT;
  exported_at: string;
  /** The entries that were looked at: those above `after`, up to `through`. */
  after: number;
  through: number;
  filter?: Filter;
}

/** Written last, and only when nothing went wrong. A filtered export has no checkpoint. */
export type End = { entries: number; checkpoint?: string };

export type Line =
  | ({ kind: "entry" } & StoredEntry)
  | { kind: "header"; header: Header }
  | { kind: "checkpoint"; token: string }
  | { kind: "end"; end: End }
  | { kind: "unreadable" };

export function entryLine({ seq, runNo, hash, text }: StoredEntry): string {
  return `{"seq":${seq},"run_no":${runNo},"hash":"${hash}","entry":${text}}\n`;
}

export function noteLine(note: Header | { checkpoint: string } | { end: End }): string {
  return `${JSON.stringify(note)}\n`;
}

const ENTRY_START = /^\{"seq":(-?\d+),"run_no":(-?\d+|null),"hash":"([^"]*)","entry":/;

function readNote(line: string): Line {
  const note: unknown = JSON.parse(line);
  if (!isObject(note)) return { kind: "unreadable" };
  if (note.format === FORMAT) return { kind: "header", header: note as unknown as Header };
  if (typeof note.checkpoint === "string") return { kind: "checkpoint", token: note.checkpoint };
  return isObject(note.end) ? { kind: "end", end: note.end as End } : { kind: "unreadable" };
}

/** An entry is cut out of its line, not parsed: its bytes are what was hashed, and parsing is the slow part. */
export function readLine(line: string): Line {
  const match = ENTRY_START.exec(line);
  if (match && line.endsWith("}")) {
    const [start, seq, runNo, hash = ""] = match;
    const text = line.slice(start.length, -1);
    return { kind: "entry", seq: Number(seq), runNo: runNo === "null" ? null : Number(runNo), hash, text };
  }
  try {
    return readNote(line);
  } catch {
    return { kind: "unreadable" };
  }
}

export function emptyExport(): Refusal {
  return new Refusal("invalid", "This is not an audit export: it is empty.");
}

export function headerOf(firstLine: Line): Header {
  if (firstLine.kind === "header") return firstLine.header;
  throw new Refusal(
    "invalid",
    "This is not an audit export in JSON Lines and UTF-8. Make one with: countersign audit export --out FILE",
  );
}
