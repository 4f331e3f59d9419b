import { beforeAll, describe, expect, test } from "vitest";
import { accuracy, hasCases } from "./figures.ts";

describe.skipIf(!hasCases)("the public cases (skipped without ../shared/cases)", () => {
  let figures = {};
  beforeAll(async () => {
    figures = await accuracy();
  });

  test.each([
    ["cards", 0],
    ["notCards", 0],
    ["sensitive", 0],
    ["benign", 0.001],
    ["pii", 0.05],
  ])("%s: the share of wrong rows is at most %d", (name, share) => {
    const { total, wrong } = figures[name];
    expect(wrong.length / total, wrong.join(" ")).toBeLessThanOrEqual(share);
  });
});
