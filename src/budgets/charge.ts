import type { StepAnswer, StepRequest } from "../api/contract.ts";
import { Refusal } from "../errors.ts";
import { findKill } from "../kills/halt.ts";
import { killReason } from "../kills/kill.ts";
import type { Books } from "../ledger/books.ts";
import { nearMatches } from "../policy/near.ts";
import type { Agent, Policy } from "../policy/types.ts";
import { joinRun, type RunClaim } from "../runs/lineage.ts";
import { runSubject } from "../runs/run.ts";
import { fromDollars, toDollars } from "./meter.ts";
import { budgetReason, OUT_OF_BUDGET, runMeter, spend } from "./usage.ts";

export interface Step {
  run: RunClaim;
  stepId: string;
  model: string | undefined;
  usd: bigint;
  tokens: bigint;
  /** The figures as the agent gave them. A retry repeats these, even if the policy's prices have changed. */
  sent: string;
}

/** In 10^-12 dollars. A step that cannot be priced is an error: it must never be free. */
export function costOf(
  policy: Policy,
  { model, input_tokens, output_tokens, cost_usd }: StepRequest,
): bigint {
  if (cost_usd !== undefined) return fromDollars(cost_usd);
  if (model === undefined || input_tokens === undefined || output_tokens === undefined) {
    throw new Refusal("invalid", "A step needs model, input_tokens and output_tokens, or cost_usd.");
  }
  const price = policy.models.get(model);
  if (!price) {
    const near = nearMatches(model, policy.models.keys());
    const advice = near.length > 0 ? `Did you mean ${near.join(" or ")}?` : "Add it there, or send cost_usd.";
    throw new Refusal("invalid", `The model ${model} has no price under models in the policy. ${advice}`, {
      near,
    });
  }
  return price.input * BigInt(input_tokens) + price.output * BigInt(output_tokens);
}

function verdictOf(agent: Agent, spent: string | undefined): Omit<StepAnswer, "steps" | "spent_usd"> {
  if (spent === undefined) return { decision: "allow", code: "allowed", reason: "Within budget" };
  const denial = {
    decision: "deny",
    code: "budget",
    reason: budgetReason(spent),
  } as const;
  if (agent.mode === "enforce") return { ...denial, user_message: OUT_OF_BUDGET };
  return { decision: "allow", code: "allowed", reason: "Observe mode: not enforced", observed: denial };
}

export function charge(books: Books, policy: Policy, agent: Agent, step: Step): StepAnswer {
  const lineage = joinRun(books, step.run);
  const kill = findKill(books, lineage);
  const killed = kill && ({ decision: "deny", code: "killed", reason: killReason(kill) } as const);

  const receipt = `step\t${lineage.run.no}\t${step.stepId}`;
  const cost = `${step.usd} ${step.tokens}`;
  const earlier = books.get("receipts", receipt)?.step;
  if (earlier && earlier.cost !== cost && earlier.sent !== step.sent) {
    throw new Refusal("conflict", `Step ${step.stepId} was already charged with other figures.`);
  }
  if (earlier) return { ...earlier.answer, ...killed };

  const spent = spend(books, policy, agent, lineage, { steps: 1n, usd: step.usd, tokens: step.tokens });
  const { used } = runMeter(books, lineage);
  const answer = {
    ...(killed ?? verdictOf(agent, spent)),
    steps: Number(used.steps),
    spent_usd: toDollars(used.usd),
  };
  books.put("receipts", receipt, { step: { cost, sent: step.sent, answer } });
  books.record({
    ...runSubject(lineage),
    type: "step",
    actor: `agent:${agent.name}`,
    data: {
      step_id: step.stepId,
      model: step.model,
      tokens: Number(step.tokens),
      cost_usd: toDollars(step.usd),
      code: answer.code,
      policy: policy.hash,
    },
  });
  return answer;
}
