import type { StepAnswer, StepRequest } from "../api/contract.ts";
import type { Agent } from "../policy/types.ts";
import { runClaim, storableRun } from "../runs/claim.ts";
import { storableId } from "../secrets/storable-id.ts";
import type { Core } from "../service/core.ts";
import { charge, costOf, type Step } from "./charge.ts";
import { applyGrant, type Grant } from "./grant.ts";
import type { Meter } from "./meter.ts";

export async function chargeStep(
  core: Core,
  agent: Agent,
  runId: string,
  request: StepRequest,
): Promise<StepAnswer> {
  const policy = core.policy();
  const model = request.model && (await storableId(core.keyring, request.model));
  const step: Step = {
    run: runClaim(policy, agent.name, await storableRun(core.keyring, { ...request, run_id: runId })),
    stepId: await storableId(core.keyring, request.step_id),
    model,
    usd: costOf(policy, { ...request, model }),
    tokens: BigInt((request.input_tokens ?? 0) + (request.output_tokens ?? 0)),
    sent: [model, request.input_tokens, request.output_tokens, request.cost_usd].join(" "),
  };
  return core.ledger.submit({
    lane: `agent:${agent.name}`,
    apply: (books) => charge(books, policy, agent, step),
  });
}

/** The caller has checked that this is an operator, the agent's owner or someone on call. */
export function grant(core: Core, request: Grant): Promise<Meter> {
  return core.ledger.submit({ lane: "urgent", apply: (books) => applyGrant(books, core.policy(), request) });
}
