import { checkConsent } from "./consent.ts";
import { checkKills } from "./kills.ts";
import { checkLimits } from "./limits.ts";
import { checkOnce } from "./once.ts";
import { checkRecorded } from "./recorded.ts";
import { checkText } from "./text.ts";
import { checkView } from "./view.ts";

const LONGEST_STALL_MS = 5000;

function* checkStalls({ history }) {
  for (const { name, stallMs } of history.faults) {
    if (stallMs > LONGEST_STALL_MS) yield `${name} stalled the other replicas for ${stallMs} ms`;
  }
}

/** Each check yields its violations. */
export const CHECKS = {
  1: { title: "No failure becomes consent", check: checkConsent },
  2: { title: "No allow before its entry is committed", check: checkRecorded },
  3: { title: "What runs is what was approved, at most once", check: checkOnce },
  4: { title: "No allow after an acknowledged kill", check: checkKills },
  5: { title: "Limits and budgets hold", check: checkLimits },
  6: { title: "Nothing is lost, and cards end on the stored state", check: checkView },
  7: { title: "Text stays text, and secrets are nowhere", check: checkText },
  stall: { title: "A frozen replica stalls the others for 5 s at most", check: checkStalls },
};

export function violationsIn(evidence) {
  return Object.fromEntries(Object.entries(CHECKS).map(([name, { check }]) => [name, [...check(evidence)]]));
}
