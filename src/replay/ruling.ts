import type { Code } from "../api/contract.ts";
import { type Judgement, whyAsked } from "../approvals/judge.ts";
import type { EntryData } from "../audit/entry.ts";
import { maskOf } from "../guard/scanner.ts";
import { ENTITIES } from "../guard/types.ts";
import type { Ask, Effect, Policy, ToolCall } from "../policy/types.ts";

/** `reviews` is sorted, and empty unless the effect is `ask`. */
export type Ruling = { effect: Effect; reviews: string[]; reason: string };

/** Denials that the tools' rules and limits had no part in. */
const NOT_BY_RULES: readonly Code[] = ["killed", "budget", "guard", "too_many_pending", "rejected"];

function reviewsOf(asks: readonly Ask[] = []): string[] {
  return [...new Set(asks.map((ask) => ask.review))].sort();
}

/** What the policy of the time said, or would have said in observe mode. Undefined if it was not its doing. */
export function recordedRuling(data: EntryData["decision"]): Ruling | undefined {
  const { code, reason } = data.observed ?? data;
  if (NOT_BY_RULES.includes(code)) return undefined;
  const enforced = data.status === "pending" ? "ask" : code === "allowed" ? "allow" : "deny";
  const effect = data.observed?.decision ?? enforced;
  return { effect, reviews: effect === "ask" ? reviewsOf(data.asks) : [], reason };
}

export function differs(before: Ruling, after: Ruling): boolean {
  // Observe mode records that it would have asked, but not always whom.
  return (
    before.effect !== after.effect ||
    (before.reviews.length > 0 && before.reviews.join() !== after.reviews.join())
  );
}

export function rulingOf(judgement: Judgement): Ruling {
  if (judgement.effect !== "ask") return { effect: judgement.effect, reviews: [], reason: judgement.reason };
  return { effect: "ask", reviews: reviewsOf(judgement.asks), reason: whyAsked(judgement.asks) };
}

const MASKS = ENTITIES.map(maskOf);

/** Where the record holds less than the candidate would have seen. */
export function gapsInRecord(policy: Policy, call: ToolCall, maskedArgs: readonly string[] = []): string[] {
  const tool = policy.tools.get(call.tool);
  if (!tool || !policy.agents.get(call.agent)?.tools.has(call.tool)) return [];
  const context = JSON.stringify([call.facts, call.user]);
  const unrecorded = tool.lookups.filter(({ name }) => !Object.hasOwn(call.facts, name));
  return [
    ...maskedArgs.map((name) => `args.${name} is stored masked`),
    ...(MASKS.some((mask) => context.includes(mask)) ? ["a fact or the user is stored masked"] : []),
    ...unrecorded.map(({ name }) => `facts.${name} would be looked up, and was not recorded`),
  ];
}
