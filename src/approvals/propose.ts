import { runMeter } from "../budgets/usage.ts";
import { findKill } from "../kills/halt.ts";
import { killReason } from "../kills/kill.ts";
import type { Books } from "../ledger/books.ts";
import type { Lineage } from "../runs/lineage.ts";
import { admit } from "./admit.ts";
import type { Call } from "./call.ts";
import { type Decision, decidedCall } from "./decided.ts";
import { type Denial, type Judgement, type Rules, whyAsked } from "./judge.ts";
import type { Proposal } from "./proposal.ts";
import { pendingCounters, storeCall } from "./save.ts";
import { answerBy, claimBy, openReview, reviewsAsked } from "./schedule.ts";

type Start = Pick<
  Call,
  "status" | "code" | "reason" | "rule" | "deadline" | "holds" | "approval" | "observed"
>;

function tooManyPending(books: Books, { agent }: Proposal, { run }: Lineage): Denial | undefined {
  const counters = pendingCounters({ agent: agent.name, runNo: run.no });
  for (const scope of ["run", "agent"] as const) {
    const cap = agent.maxPending[scope];
    if ((books.get("counters", counters[scope])?.count ?? 0) < cap) continue;
    const reason = `This ${scope} already has ${cap} requests waiting for people. Wait for answers before asking for more`;
    return { effect: "deny", code: "too_many_pending", reason };
  }
  return undefined;
}

function denied({ code, reason, rule }: Denial): Start {
  return { status: "denied", code, reason, rule };
}

function allowed(
  books: Books,
  rules: Rules,
  proposal: Proposal,
  { reason, rule, holds }: Judgement & { effect: "allow" },
): Start {
  if (proposal.wantsClaim()) return { status: "claimed", code: "allowed", reason, rule, holds };
  const deadline = claimBy(rules.policy, [{ name: "default" }], books.now);
  return { status: "approved", code: "allowed", reason, rule, holds, deadline };
}

function observed(books: Books, rules: Rules, proposal: Proposal, judgement: Judgement): Start {
  const { effect: decision } = judgement;
  const code = decision === "deny" ? judgement.code : decision === "ask" ? "needs_review" : "allowed";
  const reason = decision === "ask" ? whyAsked(judgement.asks) : judgement.reason;
  const start = allowed(books, rules, proposal, {
    effect: "allow",
    reason: `Observe mode: nothing is enforced. The policy says ${decision}: ${reason}`,
    rule: (decision === "ask" ? judgement.asks[0]?.rule : judgement.rule) ?? code,
    holds: decision === "deny" ? [] : judgement.holds,
  });
  return { ...start, observed: { decision, code, reason } };
}

function startOf(books: Books, rules: Rules, proposal: Proposal, lineage: Lineage): Start {
  // First, so that no rule and no mode can outrank a kill.
  const kill = findKill(books, lineage, proposal.tool);
  if (kill) return denied({ effect: "deny", code: "killed", reason: killReason(kill) });

  const judgement = admit(books, rules, proposal, lineage);
  if (proposal.agent.mode === "observe") return observed(books, rules, proposal, judgement);
  if (judgement.effect === "deny") return denied(judgement);
  if (judgement.effect === "allow") return allowed(books, rules, proposal, judgement);

  const flood = tooManyPending(books, proposal, lineage);
  if (flood) return denied(flood);
  const { asks, holds } = judgement;
  const reviews = reviewsAsked(rules.policy, asks);
  const meter = proposal.agent.budget.run ? runMeter(books, lineage).id : undefined;
  return {
    status: "pending",
    code: "needs_review",
    reason: whyAsked(asks),
    deadline: answerBy(reviews, books.now),
    holds,
    approval: {
      asks,
      reviews: reviews.map((review) => openReview(review, books.now)),
      votes: [],
      revision: 0,
      meter,
    },
  };
}

function someOrNone<T>(list: T[] | undefined): T[] | undefined {
  return list?.length ? list : undefined;
}

/** Judges and stores a call that has not been seen before. */
export function propose(books: Books, rules: Rules, proposal: Proposal, lineage: Lineage, id: string): Call {
  const { inspection } = proposal;
  const { run } = lineage;
  const start = startOf(books, rules, proposal, lineage);
  const entry: Decision = {
    type: "decision",
    actor: `agent:${run.agent}`,
    id,
    agent: run.agent,
    run_id: run.runId,
    run_no: run.no,
    user: lineage.user,
    tool: proposal.tool,
    // In the order of canonical JSON, which then has nothing to move.
    data: {
      args: inspection.masked,
      args_hash: proposal.argsHash,
      asks: start.approval?.asks,
      attempt_hash: start.status === "claimed" ? proposal.attempt : undefined,
      call_id: proposal.callId,
      code: start.code,
      evidence: proposal.evidence,
      facts: proposal.shownFacts,
      findings: someOrNone(inspection.findings),
      holds: someOrNone(start.holds),
      masked: someOrNone(inspection.maskedFields),
      metadata: proposal.metadata,
      observed: start.observed,
      policy: rules.policy.hash,
      reason: start.reason,
      rule: start.rule,
      status: start.status,
    },
  };
  const { deadline, approval } = start;
  const call =
    deadline === undefined
      ? decidedCall(entry, books.now, books.nextSeq)
      : { ...decidedCall(entry, books.now, undefined), deadline, approval };
  return storeCall(books, undefined, call, entry);
}
