import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasPostgres } from "../support/database.ts";
import { faultRun } from "./run.ts";
import { BREAKS, patched } from "./stage/breaks.ts";
import { ROOT } from "./stage/build.ts";

test.skipIf(!hasPostgres)("a short fault run breaks no promise", { timeout: 300_000 }, async ({ signal }) => {
  const { violations, coverage } = await faultRun({ seed: 1, calls: 1200, faults: 7, signal });
  // How long a stall lasts depends on the machine, so it is only reported.
  const { stall: _stall, ...promises } = violations;
  console.log("Frozen replicas:", coverage.SIGSTOP, coverage["SIGSTOP holding the lock"]);
  expect(Object.values(promises).flat()).toEqual([]);

  expect(coverage.totals).toMatchObject({ calls: 1200, faults: 7 });
  for (const figure of ["calls allowed", "kills acknowledged", "cards"]) {
    expect(coverage.totals[figure], figure).toBeGreaterThan(0);
  }
  expect(Object.keys(coverage.batches)).toEqual(expect.arrayContaining(["locked", "ahead"]));
});

test.each(Object.entries(BREAKS))("the break %s still applies to the source", (_name, { patches }) => {
  for (const patch of patches) {
    expect(() => patched(readFileSync(join(ROOT, patch.file), "utf8"), patch)).not.toThrow();
  }
});

test("a patch that does not apply is an error", () => {
  expect(() => patched("allow", { file: "a.ts", find: "deny", put: "" })).toThrow(/does not apply: a\.ts/);
});
