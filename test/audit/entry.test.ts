import reference from "canonicalize";
import fc from "fast-check";
import { expect, test } from "vitest";
import { entryText } from "../../src/audit/entry.ts";

test("an entry's text is canonical JSON, whichever of its members it has", () => {
  const text = fc.string({ unit: "binary", maxLength: 8 });
  const entry = fc.record(
    {
      type: fc.constantFrom("decision", "kill_complete"),
      actor: text,
      data: fc.dictionary(text, fc.jsonValue({ stringUnit: "binary" })),
      id: text,
      agent: text,
      run_id: text,
      run_no: fc.maxSafeNat(),
      user: text,
      tool: text,
    },
    { requiredKeys: ["type", "actor", "data"] },
  );
  const [at, replica] = ["2027-01-04T09:29:58.000Z", "fq-ct61J"];
  fc.assert(
    fc.property(entry, fc.maxSafeNat(), (members, seq) => {
      expect(entryText(members, seq, at, replica)).toBe(reference({ ...members, seq, at, replica }));
    }),
    { seed: 8785, numRuns: 200 },
  );
});
