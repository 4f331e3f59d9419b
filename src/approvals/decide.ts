import type { Code, DecisionAnswer } from "../api/contract.ts";
import { spentBudget } from "../budgets/usage.ts";
import { Refusal } from "../errors.ts";
import { findKill, tripBreaker } from "../kills/halt.ts";
import { killReason } from "../kills/kill.ts";
import type { Books } from "../ledger/books.ts";
import { joinRun, type Lineage } from "../runs/lineage.ts";
import { callKey } from "../runs/run.ts";
import { type Call, isOpen, withEdits } from "./call.ts";
import { claim } from "./claim.ts";
import type { Rules } from "./judge.ts";
import type { Proposal } from "./proposal.ts";
import { propose } from "./propose.ts";
import { recordRefusedOn } from "./save.ts";
import { settle } from "./settle.ts";

/** How long the request that won a claim may be sent again. */
const REPLAY_MS = 2 * 60 * 1000;

/** The facts were fetched for another state of the call; fetch them again. */
export const LOOK_UP_AGAIN = "look up again";

function allow(
  { id, status, code, reason, approval, findings, observed }: Call,
  proposal: Proposal,
): DecisionAnswer {
  const args = withEdits(proposal.args, approval?.edits);
  return {
    id,
    decision: "allow",
    status,
    code,
    reason,
    args,
    edited: approval?.edits !== undefined,
    findings,
    observed,
  };
}

function ask({ id, status, code, reason, deadline = 0, observed }: Call): DecisionAnswer {
  const expires_at = new Date(deadline).toISOString();
  return { id, decision: "ask", status, code, reason, ready: status === "approved", expires_at, observed };
}

/** `halted` tells of the run now, which may have been resumed or granted more since the call was denied. */
function deny(books: Books, rules: Rules, proposal: Proposal, lineage: Lineage, call: Call): DecisionAnswer {
  const { id, status, code, reason, findings } = call;
  const spent = code === "budget" && spentBudget(books, rules.policy, proposal.agent, lineage);
  const halted = spent || findKill(books, lineage) ? true : undefined;
  return { id, decision: "deny", status, code, reason, halted, findings };
}

/** Why a repeat of a claimed call gets no `allow`; undefined for a retry of the request that won. */
function repeatRefusal(
  books: Books,
  proposal: Proposal,
  lineage: Lineage,
  call: Call,
): [Code, string] | undefined {
  const kill = findKill(books, lineage, call.tool);
  if (kill) return ["killed", killReason(kill)];
  const { attempt, at = 0 } = call.claim ?? {};
  const retry = attempt !== undefined && attempt === proposal.attempt && call.status === "claimed";
  if (retry && proposal.wantsClaim() && !books.passed(at + REPLAY_MS)) return undefined;
  return ["already_claimed", "This call was already handed out to be run, and must not run twice"];
}

function mismatch(call: Call, proposal: Proposal): string | undefined {
  if (call.tool !== proposal.tool) return "another tool";
  if (call.argsHash !== proposal.argsHash || call.callId !== proposal.callId) return "other arguments";
  return proposal.run.user !== undefined && proposal.run.user !== call.user ? "another user" : undefined;
}

function factsAreStale({ lookedUp }: Proposal, call: Call | undefined): boolean {
  return lookedUp !== undefined && lookedUp.revision !== (call?.approval?.revision ?? 0);
}

/** The decision endpoint's command. It is safe to repeat: the ids lead to the same call. */
export function decide(
  books: Books,
  rules: Rules,
  proposal: Proposal,
): DecisionAnswer | Refusal | typeof LOOK_UP_AGAIN {
  const lineage = joinRun(books, proposal.run);
  const id = callKey(lineage.run, proposal.callId);
  const stored = books.get("calls", id);
  const actor = `agent:${proposal.agent.name}`;
  let call: Call;

  if (stored) {
    const difference = mismatch(stored, proposal);
    if (difference) {
      const reason = `Call ${proposal.callId} was already proposed with ${difference}. Give a new call a new call_id.`;
      recordRefusedOn(books, stored, actor, { attempted: "decision", code: "conflict", reason });
      return new Refusal("conflict", reason);
    }
    if (stored.claim) {
      const [code, reason = ""] = repeatRefusal(books, proposal, lineage, stored) ?? [];
      if (!code) return allow(stored, proposal);
      recordRefusedOn(books, stored, actor, { attempted: "claim", code, reason });
      return deny(books, rules, proposal, lineage, { ...stored, code, reason });
    }
    call = settle(books, stored, lineage);
    if (call.status === "approved" && proposal.wantsClaim()) {
      if (factsAreStale(proposal, call)) return LOOK_UP_AGAIN;
      call = claim(books, rules, proposal, lineage, call);
    }
  } else {
    call = propose(books, rules, proposal, lineage, id);
    if (call.status === "denied" && call.code !== "killed" && call.code !== "budget") {
      tripBreaker(books, proposal.agent, lineage.run);
    }
  }

  if (call.status === "claimed") return allow(call, proposal);
  return isOpen(call) ? ask(call) : deny(books, rules, proposal, lineage, call);
}
