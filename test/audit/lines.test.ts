import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeLines, linesOf } from "../../src/audit/export/lines.ts";

async function read(chunks) {
  const all = [];
  for await (const lines of linesOf(chunks)) all.push(...lines);
  return all;
}

test("lines come back as they were written, wherever the chunks are cut", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "₹", "😀", " ") }).map((text) => `{${text}}`);
  const property = fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 40 }), async (lines, size) => {
    const bytes = encodeLines(lines.map((text) => `${text}\n`));
    const chunks = [];
    for (let start = 0; start < bytes.length; start += size) chunks.push(bytes.subarray(start, start + size));
    expect(await read(chunks)).toEqual(lines);
  });
  await fc.assert(property, { seed: 1 });
});

test("a byte-order mark, carriage returns, blank lines and a missing last newline make no difference", async () => {
  expect(await read([Buffer.from("\uFEFF{}\r\n\r\n[]")])).toEqual(["{}", "[]"]);
});
