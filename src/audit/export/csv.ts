import { describeEntry } from "../describe.ts";
import type { Entry } from "../entry.ts";
import type { StoredEntry } from "./format.ts";

const COLUMNS =
  "seq,at,type,actor,agent,run_id,user,tool,id,call_id,status,code,reason,description,data,hash".split(",");

/** Excel holds 32,767 characters a cell, and may read the rest of a longer one as new rows, formulas and all. */
const LONGEST_CELL = 32_000;

/** How a formula starts, in full-width forms too. Some spreadsheets skip white space to find one. */
const FORMULA = /^[\s=+\-@＝＋－＠]/;

function cell(value: unknown): string {
  if (typeof value !== "string") return typeof value === "number" ? String(value) : "";
  const text = value.length > LONGEST_CELL ? `${value.slice(0, LONGEST_CELL).toWellFormed()}… [cut]` : value;
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function row(record: Record<string, unknown>): string {
  return `${COLUMNS.map((column) => cell(record[column])).join(",")}\r\n`;
}

export function csvRow({ text, hash }: StoredEntry): string {
  const entry = JSON.parse(text) as Entry;
  const { seq, at, type, actor, agent, run_id, user, tool, id } = entry;
  const { call_id, status, code, reason } = entry.data as Record<string, unknown>;
  const description = describeEntry(entry);
  const data = JSON.stringify(entry.data);
  return row({
    seq,
    at,
    type,
    actor,
    agent,
    run_id,
    user,
    tool,
    id,
    call_id,
    status,
    code,
    reason,
    description,
    data,
    hash,
  });
}

/** The byte-order mark is how Excel knows UTF-8. */
export const CSV_HEADER = `\uFEFF${COLUMNS.join(",")}\r\n`;

export function csvEnd(entries: number): string {
  return row({ type: "end_of_export", description: `${entries} ${entries === 1 ? "entry" : "entries"}` });
}
