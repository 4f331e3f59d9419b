import type { Books } from "../ledger/books.ts";
import type { Lineage } from "../runs/lineage.ts";
import { admit } from "./admit.ts";
import type { Call } from "./call.ts";
import { type Judgement, type Rules, whyAsked } from "./judge.ts";
import type { Proposal } from "./proposal.ts";
import { isMet } from "./reviewers.ts";
import { ended, saveCall } from "./save.ts";

function secondCheck(
  books: Books,
  rules: Rules,
  proposal: Proposal,
  lineage: Lineage,
  call: Call,
): Judgement {
  if (call.observed && proposal.agent.mode === "observe") {
    return { effect: "allow", reason: call.reason, rule: "observe", holds: call.holds ?? [] };
  }
  const judgement = admit(books, rules, proposal, lineage, call);
  if (judgement.effect !== "ask") return judgement;
  const missing = judgement.asks.filter(
    ({ review }) => !isMet(rules.policy, review, call.approval?.votes ?? []),
  );
  const [first] = missing;
  if (!first) return judgement;
  const reason = `It now needs a review that was not given (${first.review}): ${whyAsked(missing)}. Propose it again as a new call`;
  return { effect: "deny", code: first.rule.startsWith("limit: ") ? "limit" : "rule", reason };
}

/** Hands an approved call to the agent, if today's policy and the facts just sent still let it run. */
export function claim(books: Books, rules: Rules, proposal: Proposal, lineage: Lineage, call: Call): Call {
  const judgement = secondCheck(books, rules, proposal, lineage, call);
  const policy = rules.policy.hash;
  const checked = { ...call, policy };
  const next: Call =
    judgement.effect === "deny"
      ? ended(checked, "denied", judgement.code, judgement.reason)
      : {
          ...checked,
          status: "claimed",
          deadline: undefined,
          holds: judgement.holds,
          claim: { at: books.now, attempt: proposal.attempt },
        };
  const data = { facts: proposal.shownFacts, policy };
  return saveCall(books, call, next, { type: "claim", actor: `agent:${call.agent}`, data });
}
