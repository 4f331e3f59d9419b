import { stringify } from "csv-stringify/sync";
import { describeEntry } from "../describe.ts";
import type { Entry } from "../entry.ts";
import type { StoredEntry } from "./format.ts";

const COLUMNS =
  "seq at type actor agent run_id user tool id call_id status code reason description data hash".split(" ");

/** Excel holds 32,767 characters a cell, and reads the rest of a longer one as new rows, formulas and all. */
const LONGEST_CELL = 32_000;

function cell(text: string): string {
  const cut = text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL).toWellFormed()}… [cut]` : text;
  // The library escapes a formula that starts the cell. Some spreadsheets skip white space to find one.
  return /^\s/.test(cut) ? `'${cut}` : cut;
}

function rows(records: object[]): string {
  return stringify(records, {
    columns: COLUMNS,
    record_delimiter: "windows",
    quoted_string: true,
    escape_formulas: true,
    cast: { string: cell },
  });
}

/** The byte-order mark is how Excel knows UTF-8. */
export const CSV_HEADER = `\uFEFF${COLUMNS.join(",")}\r\n`;

export function csvRows(page: StoredEntry[]): string {
  return rows(
    page.map(({ text, hash }) => {
      const entry = JSON.parse(text) as Entry;
      const { call_id, status, code, reason } = entry.data as Record<string, unknown>;
      const data = JSON.stringify(entry.data);
      return { ...entry, call_id, status, code, reason, description: describeEntry(entry), data, hash };
    }),
  );
}

export function csvEnd(entries: number): string {
  return rows([{ type: "end_of_export", description: `${entries} ${entries === 1 ? "entry" : "entries"}` }]);
}
