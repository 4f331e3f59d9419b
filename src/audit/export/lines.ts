import { Refusal } from "../../errors.ts";

/** Well above the largest entry, which holds one request. */
const LONGEST_LINE = 32 * 1024 * 1024;

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** The lines that are not blank, a chunk's worth at a time: a promise for each would cost more than its hash. */
export async function* linesOf(bytes: Bytes): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  const tidy = (lines: string[]): string[] => lines.map((line) => line.trim()).filter((line) => line !== "");
  let unfinished = "";
  for await (const chunk of bytes) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    if (unfinished.length > LONGEST_LINE) {
      throw new Refusal("too_large", "This is not an audit export: it has a line of more than 32 MB.");
    }
    yield tidy(lines);
  }
  yield tidy([unfinished + decoder.decode()]);
}
