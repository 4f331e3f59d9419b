import { Refusal } from "../../errors.ts";
import type { Entry } from "../entry.ts";
import { emptyExport, type Header, headerOf, readLine } from "./format.ts";
import { type Bytes, linesOf } from "./lines.ts";

function parse(text: string): Entry | undefined {
  try {
    return JSON.parse(text) as Entry;
  } catch {
    return undefined;
  }
}

/** Hands over an export's entries without checking the chain. Refuses one that is damaged or breaks off. */
export async function readExport(
  bytes: Bytes,
  onEntry: (entry: Entry, header: Header) => void,
): Promise<void> {
  let header: Header | undefined;
  let last = 0;
  let ended = false;
  const damaged = (): Refusal =>
    new Refusal("invalid", `The export is damaged or breaks off after entry ${last}.`);
  for await (const lines of linesOf(bytes)) {
    for (const line of lines.map(readLine)) {
      if (!header) header = headerOf(line);
      else if (ended) throw damaged();
      else if (line.kind === "end") ended = true;
      else if (line.kind !== "checkpoint") {
        const entry = line.kind === "entry" ? parse(line.text) : undefined;
        if (!entry?.data) throw damaged();
        last = entry.seq;
        onEntry(entry, header);
      }
    }
  }
  if (!ended) throw header ? damaged() : emptyExport();
}
