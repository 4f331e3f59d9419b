// Text is encoded and decoded a line at a time. One string for many lines costs several times as much: it is too
// large for the young heap, and a single ₹ makes all of it two bytes a character.
import { Refusal } from "../../errors.ts";

/** Well above the largest entry, which holds one request. */
const LONGEST_LINE = 32 * 1024 * 1024;
const NEWLINE = 0x0a;

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export function encodeLines(lines: readonly string[]): Buffer {
  // UTF-8 takes at most three bytes for each of a string's units.
  const buffer = Buffer.allocUnsafe(3 * lines.reduce((units, line) => units + line.length, 0));
  let written = 0;
  for (const line of lines) written += buffer.write(line, written);
  return buffer.subarray(0, written);
}

/** Trimming also drops a byte-order mark and carriage returns. */
function decodeLines(bytes: Buffer): string[] {
  const lines: string[] = [];
  for (let start = 0; start < bytes.length; ) {
    const newline = bytes.indexOf(NEWLINE, start);
    const end = newline < 0 ? bytes.length : newline;
    const line = bytes.toString("utf8", start, end).trim();
    if (line !== "") lines.push(line);
    start = end + 1;
  }
  return lines;
}

/** The lines that are not blank, a chunk's worth at a time: a promise for each would cost more than its hash. */
export async function* linesOf(bytes: Bytes): AsyncGenerator<string[]> {
  let unfinished: Uint8Array[] = [];
  let unfinishedBytes = 0;
  for await (const chunk of bytes) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield decodeLines(Buffer.concat([...unfinished, chunk.subarray(0, end)]));
      unfinished = [];
      unfinishedBytes = 0;
    }
    unfinished.push(chunk.subarray(end));
    unfinishedBytes += chunk.length - end;
    if (unfinishedBytes > LONGEST_LINE) {
      throw new Refusal("too_large", "This is not an audit export: it has a line of more than 32 MB.");
    }
  }
  yield decodeLines(Buffer.concat(unfinished));
}
