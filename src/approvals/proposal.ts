import type { Evidence } from "../api/contract.ts";
import type { Inspection } from "../guard/types.ts";
import type { JsonObject } from "../json/value.ts";
import type { Agent, ToolCall } from "../policy/types.ts";
import type { RunClaim } from "../runs/lineage.ts";
import { withEdits } from "./call.ts";

/** A decision request after all that can be done outside the ledger: scanning, masking and look-ups. */
export interface Proposal {
  agent: Agent;
  run: RunClaim;
  callId: string;
  tool: string;
  /** The real values. They are judged and, on `allow`, handed back; they are never stored. */
  user: string | undefined;
  args: JsonObject;
  facts: JsonObject | undefined;
  argsHash: string;
  inspection: Inspection;
  shownFacts: JsonObject | undefined;
  evidence: Evidence[] | undefined;
  metadata: JsonObject | undefined;
  /** For a tool with look-ups: the revision that its facts were fetched for (null: none were), or why they could not be. */
  lookedUp?: { revision: number | null; failure?: string };
  /** Hashed. */
  attempt: string | undefined;
  /** Asked at the last moment, since a caller who has hung up must claim nothing. */
  wantsClaim(): boolean;
}

const NO_FACTS: JsonObject = {};

export function toolCallOf(
  proposal: Proposal,
  user: string | undefined,
  now: number,
  edits?: JsonObject,
): ToolCall {
  return {
    agent: proposal.agent.name,
    tool: proposal.tool,
    user: user && (proposal.user ?? user),
    args: withEdits(proposal.args, edits),
    facts: proposal.facts ?? NO_FACTS,
    now,
    shown: {
      user,
      args: withEdits(proposal.inspection.masked, edits),
      facts: proposal.shownFacts ?? NO_FACTS,
    },
  };
}
