import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { publicKeyOf } from "../../src/audit/checkpoints/token.ts";
import { link } from "../../src/audit/entry.ts";
import { entryLine, noteLine } from "../../src/audit/export/format.ts";
import { Fault } from "../../src/audit/verify/fault.ts";
import { readCheckpoints, readKeys } from "../../src/audit/verify/given.ts";
import { progressBar } from "../../src/audit/verify/progress.ts";
import { verifyExport } from "../../src/audit/verify/verify.ts";
import { bytesOf, chainOf, exportOf, otherKey, pinned, sampleEntries, serviceKey, sign } from "./chains.ts";

const chain = chainOf(sampleEntries(12));
const lines = exportOf(chain);
const whole = Buffer.from(lines.join(""));
const verify = (text, trust = {}) => verifyExport(bytesOf(text), { ...pinned, ...trust });
const check = (arbitrary, holds) => fc.assert(fc.asyncProperty(arbitrary, holds), { seed: 7, numRuns: 100 });
const anyEntry = fc.integer({ min: 1, max: 12 });

describe("a sound export", () => {
  test("passes however its bytes are split", () =>
    check(fc.nat(whole.length), async (at) => {
      const result = await verifyExport([whole.subarray(0, at), whole.subarray(at)], pinned);
      expect(result).toMatchObject({ entries: 12, prunedThrough: 0, closing: { hash: chain[11].hash } });
    }));

  test("passes whatever text its entries hold", () =>
    check(fc.string({ unit: "binary" }), async (note) => {
      expect(await verify(exportOf(chainOf(sampleEntries(3, `${note}\u2028\n`))))).toMatchObject({
        entries: 3,
      });
    }));

  test("passes when saved with CRLF, a byte-order mark and blank lines", async () => {
    const saved = ["\uFEFF", ...lines.map((line) => line.replace("\n", "\r\n")), "\r\n"];
    expect(await verify(saved)).toMatchObject({ entries: 12 });
  });

  test("may be empty", async () => expect(await verify(exportOf([]))).toMatchObject({ entries: 0 }));
});

describe("the first bad entry is named", () => {
  test("when any one character of its line is changed", () =>
    check(fc.tuple(anyEntry, fc.nat()), async ([seq, place]) => {
      const at = place % (lines[seq].length - 1);
      const changed =
        lines[seq].slice(0, at) + (lines[seq][at] === "1" ? "2" : "1") + lines[seq].slice(at + 1);
      const result = await verify(lines.with(seq, changed));
      expect(result).toBeInstanceOf(Fault);
      expect(result.seq).toBe(seq);
    }));

  test("when it is missing", () =>
    check(anyEntry, async (seq) => {
      expect(await verify(lines.toSpliced(seq, 1))).toMatchObject({ kind: "missing", seq });
    }));

  test("when it is swapped with another or repeated", () =>
    check(fc.uniqueArray(anyEntry, { minLength: 2, maxLength: 2 }), async ([a, b]) => {
      const swapped = lines.with(a, lines[b]).with(b, lines[a]);
      expect(await verify(swapped)).toMatchObject({ kind: "reordered", seq: Math.min(a, b) });
      expect(await verify(lines.toSpliced(a, 0, lines[a]))).toMatchObject({ kind: "reordered", seq: a + 1 });
    }));

  test.each([
    [2, null],
    [2, 9],
    [2, 11],
    [1, 5],
  ])("when the run_no of entry %i becomes %s", async (seq, runNo) => {
    const result = await verify(lines.with(seq, entryLine({ ...chain[seq - 1], runNo })));
    expect(result).toMatchObject({ kind: "altered", seq, message: expect.stringContaining("run_no") });
  });

  test("when it is changed and given a new hash", async () => {
    const text = chain[4].text.replace("c4", "cX");
    const result = await verify(
      lines.with(5, entryLine({ ...chain[4], text, hash: link(chain[3].hash, text) })),
    );
    expect(result.message).toBe(
      "Entry 6 was altered: it does not match its hash. (Or entry 5 was, and given a new hash.)",
    );
  });
});

test("an export that breaks off anywhere is never taken for whole", () =>
  check(fc.integer({ min: lines[0].length, max: whole.length - 2 }), async (length) => {
    expect(await verifyExport([whole.subarray(0, length)], pinned)).toMatchObject({ kind: "incomplete" });
  }));

test("nothing may follow the last line", async () => {
  const extra = entryLine(chainOf(sampleEntries(1), chain[11])[0]);
  expect(await verify([...lines, extra])).toMatchObject({ kind: "altered", seq: 13 });
});

describe("checkpoints and keys", () => {
  const rewritten = chainOf(sampleEntries(12, "something else"));
  const checkpoints = [sign(chain[3]), sign(chain[9])];

  test("the auditor's checkpoints match a sound log", async () => {
    expect(await verify(lines, { checkpoints })).toMatchObject({ matched: [4, 10] });
  });

  test("they catch a truncated tail that the service has signed in good faith", async () => {
    const result = await verify(exportOf(chain.slice(0, 7)), { checkpoints });
    expect(result).toMatchObject({
      kind: "missing",
      seq: 8,
      message: expect.stringContaining("Entries 8 to 10"),
    });
  });

  test("they catch a rewritten chain, and say from where", async () => {
    expect(await verify(exportOf(rewritten), { checkpoints })).toMatchObject({ kind: "rewritten", seq: 1 });
    const later = [...chain.slice(0, 6), ...chainOf(sampleEntries(6, "else"), chain[5])];
    expect(await verify(exportOf(later), { checkpoints })).toMatchObject({ kind: "rewritten", seq: 5 });
  });

  test("a pinned key is not fooled by keys inside the export", async () => {
    const forged = exportOf(rewritten, { key: otherKey });
    expect(await verify(forged)).toMatchObject({ kind: "signature" });
    const relabelled = forged.map((line) => line.replace(publicKeyOf(otherKey), publicKeyOf(serviceKey)));
    expect(await verify(relabelled)).toMatchObject({ kind: "signature" });
    expect(await verify(lines, { checkpoints: [sign(chain[3], otherKey)] })).toMatchObject({
      kind: "signature",
    });
  });

  test("a stored checkpoint of an earlier key need not be pinned, and must still match", async () => {
    const carrying = (head) => lines.toSpliced(5, 0, noteLine({ checkpoint: sign(head, otherKey).token }));
    expect(await verify(carrying(chain[3]))).toMatchObject({ entries: 12 });
    expect(await verify(carrying(rewritten[3]))).toMatchObject({ kind: "rewritten" });
  });

  test("only the service's signed word excuses a missing start", async () => {
    const rest = (opening) => exportOf(chain.slice(4), { opening });
    const pruned = rest(sign(chain[3], serviceKey, "pruned"));
    expect(await verify(pruned, { checkpoints })).toMatchObject({
      entries: 8,
      prunedThrough: 4,
      matched: [4, 10],
    });
    expect(await verify(pruned, { checkpoints: [sign(chain[1])] })).toMatchObject({ kind: "unchecked" });
    expect((await verify(rest())).message).toMatch(/^Entries 1 to 4 are missing, and no signed checkpoint/);
    expect(await verify(rest(sign(chain[3])))).toMatchObject({ kind: "missing", seq: 1 });
    expect(await verify(rest(sign(chain[3], otherKey, "pruned")))).toMatchObject({ kind: "signature" });
  });

  test("a checkpoint is read as it is pasted, and refused when it is miscopied", () => {
    const { token } = checkpoints[0];
    expect(readCheckpoints(`At entry 4: \`${token.slice(0, 80)}\n  ${token.slice(80)}\` 12:01`)).toEqual([
      checkpoints[0],
    ]);
    expect(() => readCheckpoints(token.slice(5))).toThrow("takes a whole checkpoint");
    expect(() => readCheckpoints(`${token}, ${token.slice(0, -1)}`)).toThrow("cut short");
    expect(() => readCheckpoints(token.replace("v1-4", "v1-5"))).toThrow("changed or miscopied");
    expect(readKeys(` ${pinned.keys[0].toUpperCase()},`)).toEqual(pinned.keys);
    expect(() => readKeys(token)).toThrow("64 hex digits");
  });
});

test.each([
  ["nothing", [], "it is empty"],
  ["CSV", ["seq,at,type\r\n"], "not an audit export in JSON Lines"],
  ["a filtered export", exportOf(chain, { filter: { tool: "x" } }), "filtered"],
  ["one endless line", ["x".repeat(33 * 1024 * 1024)], "more than 32 MB"],
])("%s is refused with the cause", (_name, text, cause) => expect(verify(text)).rejects.toThrow(cause));

test("progress is drawn on a terminal and nowhere else", async () => {
  for (const isTTY of [true, false]) {
    const drawn = [];
    await verifyExport(
      bytesOf(lines.slice(0, 7)),
      pinned,
      progressBar({ isTTY, write: (text) => drawn.push(text) }).show,
    );
    expect(drawn.slice(0, 1)).toEqual(
      isTTY ? [expect.stringMatching(/\[#{15}-{15}\] 50% {2}6 entries$/)] : [],
    );
  }
});
