import { Command, InvalidArgumentError, Option } from "commander";
import type { DecisionRecord } from "../../api/contract.ts";
import type { ReviewRequest } from "../../api/operator-contract.ts";
import { parseWhole } from "../numbers.ts";
import { briefly, pathOf } from "../records.ts";
import { remote } from "../remote.ts";
import { say, sayJson } from "../terminal.ts";

type Flags = { revision?: number; json?: boolean; set?: Map<string, string> };

// A look-up after an edit may take 30 s.
const PATIENCE_MS = 40_000;

function reviewCommand(name: string, description: string): Command {
  const revision = new Option("--revision <number>", "the revision that you saw, if someone has edited it");
  return new Command(name)
    .description(description)
    .argument("<id>", "the request, from `countersign pending`")
    .addOption(revision.argParser(parseWhole))
    .option("--json", "print the record");
}

export function approveCommand(): Command {
  return reviewCommand("approve", "Approve a request, as it is or with changes")
    .option("--set <name=value>", "change an editable argument; can be repeated", addEdit)
    .action((id: string, flags: Flags) =>
      answer(
        id,
        flags.set ? { action: "edit", typed: Object.fromEntries(flags.set) } : { action: "approve" },
        flags,
      ),
    );
}

export function rejectCommand(): Command {
  return reviewCommand("reject", "Reject a request")
    .argument("<reason...>", "the agent gets this word for word")
    .action((id: string, reason: string[], flags: Flags) =>
      answer(id, { action: "reject", reason: reason.join(" ") }, flags),
    );
}

function addEdit(text: string, edits = new Map<string, string>()): Map<string, string> {
  const equals = text.indexOf("=");
  const name = text.slice(0, Math.max(equals, 0)).trim();
  if (name === "") throw new InvalidArgumentError("Write it as name=value, such as amount=40.");
  if (edits.has(name)) throw new InvalidArgumentError("That argument is set twice.");
  return edits.set(name, text.slice(equals + 1));
}

async function answer(id: string, request: ReviewRequest, { revision, json }: Flags): Promise<void> {
  const body = { ...request, revision };
  const call = await remote<DecisionRecord>("POST", `${pathOf(id)}/review`, { body, timeoutMs: PATIENCE_MS });
  if (json) return sayJson(call);
  const voters = call.votes.map((vote) => vote.name).join(", ") || "nobody";
  const waiting = `Still waiting, at revision ${call.revision}. Approved so far by ${voters}. Reviews needed: ${call.reviews.join(", ")}.`;
  say(briefly(call), call.status === "pending" ? waiting : call.reason);
}
