import reference from "canonicalize";
import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "../../src/json/canonical.ts";

test("canonical JSON is what RFC 8785's reference implementation writes", () => {
  const key = fc.oneof(
    fc.string({ unit: "binary", maxLength: 3 }),
    fc.nat(300).map(String),
    fc.constantFrom("toJSON", "length", "😀", "\uFB33"),
  );
  const value = fc.oneof(
    fc.jsonValue({ stringUnit: "binary" }),
    fc.dictionary(key, fc.nat(), { minKeys: 201, maxKeys: 210 }),
  );
  fc.assert(
    fc.property(fc.dictionary(key, value, { maxKeys: 5 }), (object) => {
      expect(canonicalJson(object)).toBe(reference(object));
    }),
    { seed: 8785, numRuns: 200 },
  );
});
