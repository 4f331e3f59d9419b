// A call that the policy settled alone is stored once, as its audit entry, until something changes it.
import type { Entry, NewEntry } from "../audit/entry.ts";
import type { Call } from "./call.ts";

/** A call's first entry. */
export type Decision = Extract<NewEntry, { type: "decision" }> &
  Record<"id" | "agent" | "run_id" | "tool", string> & { run_no: number };

/** The call as its first entry tells it, which is all of it unless it has a deadline. */
export function decidedCall(entry: Decision, at: number, decisionSeq: number | undefined): Call {
  const { data } = entry;
  return {
    id: entry.id,
    agent: entry.agent,
    runId: entry.run_id,
    runNo: entry.run_no,
    callId: data.call_id,
    user: entry.user,
    tool: entry.tool,
    args: data.args,
    argsHash: data.args_hash,
    maskedFields: data.masked,
    facts: data.facts,
    evidence: data.evidence,
    metadata: data.metadata,
    findings: data.findings,
    status: data.status,
    code: data.code,
    reason: data.reason,
    rule: data.rule,
    policy: data.policy,
    createdAt: at,
    updatedAt: at,
    holds: data.holds,
    claim: data.status === "claimed" ? { at, attempt: data.attempt_hash } : undefined,
    observed: data.observed,
    decisionSeq,
  };
}

/** Reads a call from either of the texts that it can be stored as. */
export function parseCall(text: string): Call {
  const stored = JSON.parse(text) as Call | (Decision & Entry);
  return "type" in stored ? decidedCall(stored, Date.parse(stored.at), stored.seq) : stored;
}
