import { context, mrkdwn, section } from "../text.ts";
import type { Answer } from "./answer.ts";

const USAGE = [
  "`/agent-kill` pick from the active runs and the agents",
  "`/agent-kill run ID reason` one run and its sub-runs",
  "`/agent-kill agent NAME reason` every run of an agent",
  "`/agent-kill user ID reason` every run for one user (or @mention them)",
  "`/agent-kill tool NAME reason` one tool, for every agent",
  "`/agent-kill all reason` everything",
  "`/agent-kill status` what is halted",
  "`/agent-kill resume run ID` lift a halt, by its target or its id",
];

export const HELP: Answer = {
  done: true,
  lead: "On-call can halt agents.",
  detail: "A halt denies further tool calls and cancels waiting requests, until it is resumed.",
  blocks: [
    section(mrkdwn(USAGE.join("\n"))),
    context(
      mrkdwn(
        "The reason is optional, and a run's id works without the word run. A halt cannot undo a tool call that has already started.",
      ),
    ),
  ],
};
