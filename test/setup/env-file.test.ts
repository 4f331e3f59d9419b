import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { loadEnvFile, parseEnvFile } from "../../src/setup/env-file.ts";
import { emptyFolder } from "./folder.ts";

function load(content, env = {}) {
  const path = join(emptyFolder(), ".env");
  writeFileSync(path, content);
  loadEnvFile(path, env);
  return env;
}

it.each(
  Object.entries({
    plain: "A=one\nB=é two\n",
    "a byte-order mark and CRLF": "\uFEFFA=one\r\nB=é two\r\n",
    "bare CR": "A=one\rB=é two\r",
    quotes: `A="one" # first\nB='é two'`,
    export: "export A=one\nexport \t B=é two",
    "spaces and tabs": "\tA = one\t\n  B=\u00a0é two  # second\n",
    "comments with = in them": "A=one\n   \n# B=no\nB=é two\n# A=no",
    "a later entry": "A=\nB=é two\nA=one",
  }),
)("reads a file with %s", (_, content) => {
  expect(load(content)).toEqual({ A: "one", B: "é two" });
});

it("keeps #, =, $ and line breaks inside quotes", () => {
  expect(load(`A="p#ss=$x"\r\nB='1\r\n2'\r\nC= # none`)).toEqual({ A: "p#ss=$x", B: "1\n2", C: "" });
});

it("lets the real environment win", () => {
  expect(load("A=file\nB=file\nC=file", { A: "real", B: "" })).toEqual({ A: "real", B: "", C: "file" });
});

it.each(
  [
    ["A=1\nhunter2\nB=2", ":2: expected NAME=value"],
    ["A: hunter2", ":1: expected NAME=value"],
    ['\r\nA="hunter2\r\nB=2', ":2: A has a quote that is not closed"],
    ['A="hunter2\nB="2"', ":1: the quote in A is not closed"],
    ["A=“hunter2”", ":1: A is in curly quotes"],
    ["A=postgres://u:hunter2#x@h/d", ":1: A holds a #"],
    ["A=#hunter2", ":1: A holds a #"],
    [Buffer.from("\uFEFFA=hunter2", "utf16le"), "save it as UTF-8"],
    [`A=hunter2${"x".repeat(1_000_000)}`, "longer than 1 MB"],
  ].map(([content, cause]) => ({ content, cause })),
)("refuses with $cause, without the value", ({ content, cause }) => {
  expect(() => load(content)).toThrow(cause);
  expect(() => load(content)).not.toThrow("hunter2");
});

it("refuses a named file that is missing", () => {
  expect(() => loadEnvFile(join(emptyFolder(), "prod.env"), {})).toThrow(
    /Cannot read .*prod.env.*no such file/,
  );
});

it("gives back any values, however their entries are laid out", () => {
  const entry = fc.record({
    value: fc.stringMatching(/^[\w:/@=.+$-]{0,30}$/),
    before: fc.constantFrom("", "  ", "\t", "export ", "\n \n# X=1\n"),
    equals: fc.constantFrom("=", " = "),
    quote: fc.constantFrom("", '"', "'"),
    after: fc.constantFrom("", " ", ' # it\'s "so"'),
  });
  const property = fc.property(fc.array(entry), fc.constantFrom("\n", "\r\n"), (entries, newline) => {
    const lines = entries.map(
      (e, n) => `${e.before}V${n}${e.equals}${e.quote}${e.value}${e.quote}${e.after}`,
    );
    expect([...parseEnvFile(lines.join(newline), ".env")]).toEqual(entries.map((e, n) => [`V${n}`, e.value]));
  });
  fc.assert(property, { seed: 1 });
});
