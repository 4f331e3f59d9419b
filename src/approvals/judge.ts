import type { Code } from "../api/contract.ts";
import { priceHolds, showHolds } from "../budgets/holds.ts";
import type { Books } from "../ledger/books.ts";
import { evaluate } from "../policy/evaluate.ts";
import type { Ask, Policy, ToolCall } from "../policy/types.ts";
import type { Hold } from "./call.ts";

/** The policy in force, and the keyed hash under which limits' totals are filed. */
export type Rules = { policy: Policy; hash(text: string): string };

export type Denial = { effect: "deny"; code: Code; reason: string; rule?: string; field?: string };

export type Judgement =
  | Denial
  | { effect: "allow"; reason: string; rule: string; holds: Hold[] }
  | { effect: "ask"; asks: readonly Ask[]; holds: Hold[] };

/** The whole policy, limits included. A proposal, an edit and a claim all pass through it. */
export function judge(
  books: Books,
  { policy, hash }: Rules,
  call: ToolCall,
  held?: readonly Hold[],
): Judgement {
  const verdict = evaluate(policy, call);
  if (verdict.effect === "deny") return verdict;
  const priced = priceHolds(books, { timeZone: policy.timeZone, hash }, verdict.limits, held);
  if ("denied" in priced) {
    const { name, field } = priced.denied;
    return { effect: "deny", code: "limit", rule: `limit: ${name}`, reason: priced.reason, field };
  }
  if (verdict.effect === "allow" && priced.asks.length === 0) {
    return { effect: "allow", reason: verdict.reason, rule: verdict.rule, holds: priced.holds };
  }
  const asks = verdict.effect === "ask" ? [...verdict.asks, ...priced.asks] : priced.asks;
  const unanswerable = asks.find(({ review }) => !policy.reviews.has(review));
  if (unanswerable) {
    const reason = `${unanswerable.reason}, and the policy has no review named ${unanswerable.review} to ask`;
    return { effect: "deny", code: "rule_error", rule: unanswerable.rule, reason };
  }
  return { effect: "ask", asks, holds: showHolds(priced.holds, verdict.limits) };
}

export function whyAsked(asks: readonly Ask[]): string {
  return [...new Set(asks.map((ask) => ask.reason))].join("; ");
}
