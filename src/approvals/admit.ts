import { budgetReason, spend } from "../budgets/usage.ts";
import type { Books } from "../ledger/books.ts";
import type { Lineage } from "../runs/lineage.ts";
import type { Call } from "./call.ts";
import { type Denial, type Judgement, judge, type Rules } from "./judge.ts";
import { type Proposal, toolCallOf } from "./proposal.ts";

export function rejectionKey(runNo: number, argsHash: string): string {
  return `rejected\t${runNo}\t${argsHash}`;
}

function rejectedBefore(books: Books, { run }: Lineage, argsHash: string): Denial | undefined {
  const rejection = run.hasRejections && books.get("receipts", rejectionKey(run.no, argsHash))?.rejection;
  return rejection ? { effect: "deny", code: "rejected", reason: rejection } : undefined;
}

/** All checks but the kill's, in order of precedence: for a new call, or for `approved` at its claim. */
export function admit(
  books: Books,
  rules: Rules,
  proposal: Proposal,
  lineage: Lineage,
  approved?: Call,
): Judgement {
  const { agent, inspection, lookedUp } = proposal;
  const spent = spend(books, rules.policy, agent, lineage, approved ? {} : { calls: 1n });
  if (spent) return { effect: "deny", code: "budget", reason: budgetReason(spent) };
  if (inspection.blocked) return { effect: "deny", code: "guard", reason: inspection.blocked };
  const rejected = approved ? undefined : rejectedBefore(books, lineage, proposal.argsHash);
  if (rejected) return rejected;

  const call = toolCallOf(
    proposal,
    approved ? approved.user : lineage.user,
    books.now,
    approved?.approval?.edits,
  );
  const judgement = judge(books, rules, call, approved?.holds);
  // Arguments that do not fit the tool are the likelier cause of a failed look-up, and the more useful reason.
  if (lookedUp?.failure && !(judgement.effect === "deny" && judgement.code === "invalid_args")) {
    return { effect: "deny", code: "rule_error", reason: lookedUp.failure };
  }
  return judgement;
}
