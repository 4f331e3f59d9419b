import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../src/json/parse.ts";

test.each([
  ['{"a":1,"a":2}', /duplicate key/],
  ['{"a":{"b":[{"c":1,"\\u0063":2}]}}', /duplicate key/],
  ['{"a":[1],"b":{},"a":2}', /duplicate key/],
  ['{"__proto__":{}}', /__proto__/],
  ['{"\\u005f_proto__":1}', /__proto__/],
  ['["\\u0000"]', /NUL/],
  ['{"\\ud800":1}', /surrogate/],
  ["[9007199254740992]", /too large/],
  ['{"id":-12345678901234567890.0}', /too large/],
  ["[1e999]", /too large/],
  [`${"[".repeat(33)}${"]".repeat(33)}`, /nested/],
  ['{"a":secret}', /^This is not valid JSON[^s]*$/],
])("refuses %s", (text, cause) => {
  expect(() => parseJson(text)).toThrow(cause);
});

test.each([
  '{"a":{"a":{"a":1}},"b":[{"a":1},{"a":2}],"c":["a","a"],"d":"a"}',
  '{"constructor":"__proto__","x\\\\":"\\\\u0000","y":"\\"a\\",\\"a\\""}',
  '[9007199254740991,-9007199254740991,6.02e23,0.12345678901234567890123,"\\ud83d\\ude00"]',
])("accepts %s", (text) => {
  expect(parseJson(text)).toEqual(JSON.parse(text));
});

test("ordinary JSON comes through unchanged, and never with a key repeated", () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab"\\,:{}[]1 é\n') });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      text,
      fc.maxSafeInteger(),
      fc.boolean(),
      fc.array(tie("value")),
      fc.dictionary(text, tie("value")),
    ),
  }));
  fc.assert(
    fc.property(value, text, (inner, key) => {
      const [name, json] = [JSON.stringify(key), JSON.stringify(inner, null, 1)];
      expect(parseJson(`{${name}:${json}}`)[key]).toEqual(inner);
      expect(() => parseJson(`{${name}:${json},${name}:1}`)).toThrow(/duplicate/);
    }),
    { seed: 7, numRuns: 500 },
  );
});
