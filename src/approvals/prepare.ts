import type { DecisionRequest, Evidence } from "../api/contract.ts";
import type { Guard, Inspection } from "../guard/types.ts";
import { canonicalJson } from "../json/canonical.ts";
import type { Agent } from "../policy/types.ts";
import { runClaim, storableRun } from "../runs/claim.ts";
import { storableId } from "../secrets/storable-id.ts";
import type { Core } from "../service/core.ts";
import type { Proposal } from "./proposal.ts";

type Asking = { agent: Agent; request: DecisionRequest; present(): boolean };

/** The request as it may be stored, but for its arguments, which the guard inspects. */
async function storable({ keyring }: Core, guard: Guard, request: DecisionRequest): Promise<DecisionRequest> {
  const { facts, evidence, metadata } = request;
  return {
    ...request,
    ...(await storableRun(keyring, request)),
    call_id: await storableId(keyring, request.call_id),
    tool: await storableId(keyring, request.tool),
    facts: facts && (await guard.mask(facts)),
    evidence: evidence && ((await guard.mask(evidence)) as Evidence[]),
    metadata: metadata && (await guard.mask(metadata)),
  };
}

function proposalOf(
  core: Core,
  { agent, request, present }: Asking,
  shown: DecisionRequest,
  inspection: Inspection,
): Proposal {
  return {
    agent,
    run: runClaim(core.policy(), agent.name, shown),
    callId: shown.call_id,
    tool: shown.tool,
    user: request.user,
    args: request.args,
    facts: request.facts,
    argsHash: core.keyring.hash(`${shown.tool}\t${canonicalJson(request.args)}`),
    inspection,
    shownFacts: shown.facts,
    evidence: shown.evidence,
    metadata: shown.metadata,
    attempt: request.attempt && core.keyring.hash(request.attempt),
    wantsClaim: () => request.claim !== false && present(),
  };
}

function inspected(
  core: Core,
  guard: Guard,
  asking: Asking,
  shown: DecisionRequest,
): Proposal | Promise<Proposal> {
  const { call_id: id, tool, args } = shown;
  const inspection = guard.inspect({ id, tool, args, exempt: core.policy().tools.get(tool)?.exempt });
  return inspection instanceof Promise
    ? inspection.then((found) => proposalOf(core, asking, shown, found))
    : proposalOf(core, asking, shown, inspection);
}

/** Nearly every request has nothing to mask. One look says so, and it is then ready at once. */
export function prepare(
  core: Core,
  agent: Agent,
  request: DecisionRequest,
  present: () => boolean,
): Proposal | Promise<Proposal> {
  const guard = core.guard(agent.name);
  const asking = { agent, request, present };
  for (const name in request) {
    if (name !== "args" && guard.mayMask(request[name as keyof DecisionRequest])) {
      return storable(core, guard, request).then((shown) => inspected(core, guard, asking, shown));
    }
  }
  return inspected(core, guard, asking, request);
}
