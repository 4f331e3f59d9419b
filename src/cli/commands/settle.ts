import { Command, InvalidArgumentError } from "commander";
import type { DecisionRecord, ResultRequest } from "../../api/contract.ts";
import { briefly, pathOf } from "../records.ts";
import { remote } from "../remote.ts";
import { say, sayJson } from "../terminal.ts";

type Outcome = ResultRequest["outcome"];

const OUTCOMES: readonly Outcome[] = ["succeeded", "failed", "not_run"];

export function settleCommand(): Command {
  return new Command("settle")
    .description("Record the result of an allowed call that never reported one")
    .argument("<id>", "the call, from `countersign pending --unreported`")
    .argument("<outcome>", "succeeded, failed, or not_run, which frees its share of the limits", parseOutcome)
    .argument("[note...]", "how you know")
    .option("--json", "print the record")
    .action(async (id: string, outcome: Outcome, note: string[], { json }: { json?: boolean }) => {
      const body: ResultRequest = { outcome, summary: note.join(" ") || undefined };
      const call = await remote<DecisionRecord>("POST", `${pathOf(id)}/result`, { body });
      if (json) sayJson(call);
      else say(briefly(call), `Settled as ${call.status}.`);
    });
}

function parseOutcome(text: string): Outcome {
  const outcome = OUTCOMES.find((known) => known === text.toLowerCase().replace(/[- ]/, "_"));
  if (!outcome) throw new InvalidArgumentError(`It must be one of: ${OUTCOMES.join(", ")}.`);
  return outcome;
}
