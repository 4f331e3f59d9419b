import { formatMeasure, MEASURES } from "../budgets/meter.ts";
import { describeTarget } from "../kills/kill.ts";
import type { Entry, EntryData } from "./entry.ts";

const LONGEST_PART = 300;

/** One part of a line. Each is cut alone, so that long arguments cannot push the verdict out of sight. */
function brief(text: string): string {
  const cut = text.length > LONGEST_PART ? `${text.slice(0, LONGEST_PART).replace(/\p{Cs}$/u, "")}…` : text;
  return cut.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").trim();
}

function because(reason: string | undefined): string {
  return reason?.trim() ? `: ${brief(reason)}` : "";
}

function verdict({ status, reason, observed }: EntryData["decision"]): string {
  if (observed)
    return `let through in observe mode (enforcing would ${observed.decision}${because(observed.reason)})`;
  if (status === "pending") return `sent for review${because(reason)}`;
  if (status === "claimed" || status === "approved") return `allowed by the policy${because(reason)}`;
  return `denied${because(reason)}`;
}

function stillWaiting({ status }: { status: string }): string {
  return status === "pending" ? "; more approvals are needed" : "";
}

const OUTCOMES = { succeeded: "succeeded", failed: "failed", not_run: "was not run" } as const;

/** One line of plain text. It holds agents' and people's words, so escape it for wherever it is shown. */
export function describeEntry(entry: Entry): string {
  const actor = brief(entry.actor.replace(/^\w+:/, ""));
  const who = "name" in entry.data && entry.data.name ? brief(entry.data.name) : actor;
  const tool = brief(entry.tool ?? "the call");
  const call = "call_id" in entry.data ? `${tool} [${brief(entry.data.call_id)}]` : tool;
  const forUser = entry.user ? ` for ${brief(entry.user)}` : "";

  switch (entry.type) {
    case "run": {
      const { parent } = entry.data;
      const under = parent ? ` under ${brief(parent.agent)}'s run ${brief(parent.runId)}` : "";
      return `Run ${brief(entry.run_id ?? "")} of ${entry.agent ?? actor}${forUser}${under}`;
    }
    case "decision":
      return `${actor} proposed ${call} ${brief(JSON.stringify(entry.data.args))}${forUser}; ${verdict(entry.data)}`;
    case "vote":
      return `${who} approved ${call}${stillWaiting(entry.data)}`;
    case "edit":
      return `${who} edited ${call} to ${brief(JSON.stringify(entry.data.edits))} and approved it${stillWaiting(entry.data)}`;
    case "rejection":
      return `${who} rejected ${call}${because(entry.data.reason.replace(`Rejected by ${entry.data.name}: `, ""))}`;
    case "claim":
      return entry.data.status === "claimed"
        ? `${actor} was cleared to run ${call}${because(entry.data.reason)}`
        : `${call} was denied when ${actor} came to run it${because(entry.data.reason)}`;
    case "result":
      return `${actor} reported that ${call} ${OUTCOMES[entry.data.outcome]}${because(entry.data.summary)}`;
    case "expiry":
      return `${call} expired${because(entry.data.reason)}`;
    case "cancel":
      return `${call} was ${entry.data.kill ? "cancelled by a kill" : "withdrawn"}${because(entry.data.reason)}`;
    case "reminder":
      return `Review ${entry.data.review} was reminded of ${call}`;
    case "escalation":
      return `${call} was escalated from review ${entry.data.review} to ${entry.data.to}`;
    case "refusal":
      return `${who} was refused (${brief(entry.data.attempted)}${entry.tool ? `, ${tool}` : ""})${because(entry.data.reason)}`;
    case "kill":
      return `${who} halted ${brief(describeTarget(entry.data))}${because(entry.data.reason)}`;
    case "kill_complete": {
      const { cancelled } = entry.data;
      return `Halting ${brief(describeTarget(entry.data))} cancelled ${cancelled} request${cancelled === 1 ? "" : "s"}`;
    }
    case "resume":
      return `${who} resumed ${brief(describeTarget(entry.data))}`;
    case "step": {
      const { step_id, model, tokens, cost_usd, code } = entry.data;
      const cost = `${tokens.toLocaleString("en-US")} tokens, $${cost_usd.toLocaleString("en-US", { maximumFractionDigits: 12 })}`;
      const stopped = code === "allowed" ? "" : `; stopped (${code})`;
      return `Model step ${brief(step_id)}${model ? ` on ${brief(model)}` : ""}: ${cost}${stopped}`;
    }
    case "budget_stop":
      return `A budget ran out${because(entry.data.reason)}`;
    case "budget_grant": {
      const granted = MEASURES.filter((measure) => entry.data.granted[measure] !== undefined);
      return `${who} granted more budget: ${granted.map((measure) => formatMeasure(measure, entry.data.granted[measure])).join(", ")}`;
    }
    case "prune":
      return `${actor} pruned the log up to entry ${entry.data.through}`;
  }
}
