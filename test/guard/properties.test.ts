import fc from "fast-check";
import { expect, test } from "vitest";
import { DETECTORS } from "../../src/guard/detectors/all.ts";
import { fold, foldedOrigins } from "../../src/guard/fold.ts";
import { ENTITIES } from "../../src/guard/index.ts";
import { Scanner } from "../../src/guard/scanner.ts";
import { CARD, guardWith, JWT, KEYS, TOKEN } from "./fakes.ts";

const RUNS = { seed: 7, numRuns: Number(process.env.GUARD_RUNS ?? 1500) };

const SECRETS = [
  ...Object.values(KEYS),
  ...[" ", "-", ".", " - ", ""].map((gap) => CARD.match(/.{4}/g).join(gap)),
  ...["3782 822463 10005", "42424242 42424242", "122000000000003", "4222222222222", JWT],
  ...[`Bearer ${TOKEN}`, `Basic ${btoa(`a:${TOKEN}`)}`, `api_key=${TOKEN}`, `"auth token": "${TOKEN}"`],
  ...["a://:b1c@d", "a@b.co", "a.co", "::", "1.2.3.4", "0a1b.2c3d.4e5f", "+683 4002", "(415) 555-0132"],
];
const glue = fc.constantFrom(...' -_.:/@="[]%\\\n1aK\u200b\uff14\u2013\ud800', "%20", "\\n", "card", "");
const mutated = fc
  .tuple(fc.constantFrom(...SECRETS), fc.nat(60), fc.nat(2), glue)
  .map(([secret, at, dropped, added]) => secret.slice(0, at) + added + secret.slice(at + dropped));
const text = fc
  .array(fc.oneof(fc.constantFrom(...SECRETS), mutated, glue, fc.string({ unit: "binary", maxLength: 3 })), {
    maxLength: 4,
  })
  .map((parts) => parts.join(""));
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(text, fc.constantFrom(null, true, 12.5, Number(CARD), -Number(CARD), TOKEN)),
    fc.array(tie("json"), { maxLength: 2 }),
    fc.dictionary(fc.oneof(text, fc.constant("api_key")), tie("json"), { maxKeys: 2 }),
  ),
}));

test.each(DETECTORS.map((detector, index) => [detector.entity, index, detector]))(
  "the prefilter hides nothing that the %s detector (%d) finds without it",
  async (entity, _, detector) => {
    const find = await detector.load();
    const scanner = new Scanner(new Set([entity]));
    let hits = 0;
    const property = fc.property(text, (written) => {
      for (const view of [written, fold(written)]) {
        if (![...find(view)].some(Boolean)) continue;
        hits++;
        expect(view).toMatch(detector.hint);
        expect(view.length).toBeGreaterThanOrEqual(detector.shortest);
        expect(scanner.mayFind(written)).toBe(true);
      }
    });
    fc.assert(property, RUNS);
    expect(hits).toBeGreaterThan(0);
  },
);

test.each([[[]], [ENTITIES]])(
  "masking is idempotent and leaves its input alone (entities %j)",
  async (entities) => {
    const guard = guardWith({ entities });
    const property = fc.asyncProperty(json, async (value) => {
      const before = JSON.stringify(value);
      const masked = await guard.mask(value);
      expect(JSON.stringify(value)).toBe(before);
      expect(await guard.mask(masked)).toBe(masked);
    });
    await fc.assert(property, { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 3) });
  },
);

test("a secret between any two texts is masked", async () => {
  const guard = guardWith();
  const secret = fc.constantFrom(CARD, JWT, ...Object.values(KEYS));
  const property = fc.asyncProperty(text, secret, text, async (before, hidden, after) => {
    const count = (whole) => whole.split(hidden).length - 1;
    expect(count(await guard.mask(`${before}; ${hidden}; ${after}`))).toBeLessThanOrEqual(
      count(before) + count(after),
    );
  });
  await fc.assert(property, { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 3) });
});

test("each folded character comes from the place that its origin names", () => {
  const property = fc.property(text, (written) => {
    const { starts, ends } = foldedOrigins(written);
    const rebuilt = fold(written).replace(/[ -~]/g, (_, at) => fold(written.slice(starts[at], ends[at])));
    expect(rebuilt).toBe(fold(written));
  });
  fc.assert(property, RUNS);
});

test("ordinary ids do not get past the prefilter", () => {
  const { mayMask } = guardWith();
  const usual = ["run-7f3a", "call_Xk29fLq0Zr81mNc4Tb7Yw3Ep", "asha@acme.com", "U0MEERA", "1799054718768"];
  const id = fc.oneof(
    fc.uuid(),
    fc.ulid(),
    fc.constantFrom("12345678-1234-4234-8234-123456789012", ...usual),
  );
  fc.assert(
    fc.property(id, (value) => !mayMask(value) && !mayMask(`run-${value}`)),
    RUNS,
  );
});
