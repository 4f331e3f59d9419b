import type { HomeView, KnownBlock } from "@slack/types";
import type { Person } from "../../approvals/call.ts";
import type { Kill } from "../../kills/kill.ts";
import type { Policy } from "../../policy/types.ts";
import { drawTuning } from "../../stats/blocks.ts";
import { count } from "../../stats/wording.ts";
import { drawKills } from "../on-call/status.ts";
import { context, plain, section } from "../text.ts";
import type { ListedRun, Overview } from "./overview.ts";
import type { Queue } from "./queue.ts";
import { drawRun } from "./runs.ts";
import { type HomeTuning, TUNING_DAYS, TUNING_REQUESTS } from "./tuning.ts";
import { drawWaiting } from "./waiting.ts";

// Slack allows 100 blocks: 42 for requests, 18 for halts, 32 for runs and 5 for tuning.
const MOST_WAITING = 8;
const MOST_RUNS = 10;

const NO_PART =
  "Countersign asks people before AI agents do anything risky. The policy does not name you as a reviewer, an agent's owner or on-call, so there is nothing here for you.";

export function drawHome(
  policy: Policy,
  person: Person,
  { waiting, kills, runs, tuning }: Overview,
): HomeView {
  const blocks = [
    ...(waiting ? waitingPart(policy, person, waiting) : []),
    ...(kills ? haltedPart(kills) : []),
    ...(runs ? runsPart(runs, kills) : []),
    ...(tuning?.rules.length ? tuningPart(tuning) : []),
  ];
  return blocks.length > 0 ? { type: "home", blocks } : homeSaying(NO_PART);
}

export function homeSaying(text: string): HomeView {
  return { type: "home", blocks: [section(plain(text))] };
}

function header(text: string): KnownBlock {
  return { type: "header", text: plain(text, 150) };
}

function waitingPart(policy: Policy, person: Person, { requests, hasMore }: Queue): KnownBlock[] {
  if (requests.length === 0) {
    const text = hasMore
      ? "You have answered the oldest requests. Newer ones are in the channel."
      : "Nothing waits for you.";
    return [header("Waiting for you"), context(plain(text))];
  }
  const more = hasMore || requests.length > MOST_WAITING;
  return [
    header(`Waiting for you (${requests.length}${hasMore ? "+" : ""})`),
    ...requests
      .slice(0, MOST_WAITING)
      .flatMap(({ call, review }) => drawWaiting(policy, call, review, person)),
    ...(more ? [context(plain("These are the oldest. The next appear as you answer."))] : []),
  ];
}

function haltedPart(kills: readonly Kill[]): KnownBlock[] {
  if (kills.length === 0) return [header("Halted"), context(plain("Nothing is halted."))];
  return [header(`Halted (${count(kills.length)})`), ...drawKills(kills)];
}

function runsPart(runs: readonly ListedRun[], kills: readonly Kill[] | undefined): KnownBlock[] {
  if (runs.length === 0) return [header("Active runs"), context(plain("No run is active."))];
  const more =
    runs.length > MOST_RUNS ? [context(plain(`These are the ${MOST_RUNS} most recently active.`))] : [];
  return [header("Active runs"), ...runs.slice(0, MOST_RUNS).flatMap((run) => drawRun(run, kills)), ...more];
}

function tuningPart(tuning: HomeTuning): KnownBlock[] {
  const period = tuning.truncated
    ? `The latest ${count(TUNING_REQUESTS)} requests`
    : `The last ${TUNING_DAYS} days`;
  return [
    header("Tuning"),
    context(plain(`${period}, without those that still wait.`)),
    ...drawTuning(tuning),
  ];
}
