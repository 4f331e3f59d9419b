// Stored records as the API shows them.
import { type Call, currentArgs } from "../approvals/call.ts";
import type { Kill } from "../kills/kill.ts";
import { summarize } from "../policy/describe.ts";
import type { Policy } from "../policy/types.ts";
import type { DecisionRecord } from "./contract.ts";
import type { KillRecord } from "./operator-contract.ts";

const iso = (time: number): string => new Date(time).toISOString();

export function decisionRecordOf(policy: Policy, call: Call): DecisionRecord {
  const {
    id,
    agent,
    user,
    tool,
    status,
    code,
    reason,
    facts,
    evidence,
    metadata,
    findings,
    approval,
    result,
  } = call;
  const args = currentArgs(call);
  return {
    id,
    agent,
    run_id: call.runId,
    call_id: call.callId,
    user,
    tool,
    summary: approval && summarize(policy, { agent, tool, user, args, facts: facts ?? {} }),
    status,
    code,
    reason,
    args,
    original_args: call.args,
    edited: approval?.edits !== undefined,
    revision: approval?.revision ?? 0,
    facts,
    evidence,
    metadata,
    findings,
    reviews: approval?.reviews.map((review) => review.name) ?? [],
    votes: approval?.votes.map((vote) => ({ user: vote.id, name: vote.name, at: iso(vote.at) })) ?? [],
    result: result && { outcome: result.outcome, summary: result.summary },
    observed: call.observed,
    policy: call.policy,
    created_at: iso(call.createdAt),
    updated_at: iso(call.updatedAt),
    expires_at: call.deadline === undefined ? undefined : iso(call.deadline),
  };
}

export function killRecordOf(kill: Kill): KillRecord {
  const { id, scope, target, agent, reason, by, at, resumed, cancelledSoFar } = kill;
  return {
    id,
    scope,
    target,
    agent,
    reason,
    by: by.name,
    at: iso(at),
    active: !resumed,
    cancelled: cancelledSoFar,
  };
}
