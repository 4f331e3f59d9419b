import type { DecisionRequest, Evidence } from "../api/contract.ts";
import { lookUpFacts } from "../facts/look-up.ts";
import type { Guard } from "../guard/types.ts";
import { canonicalJson } from "../json/canonical.ts";
import type { Books } from "../ledger/books.ts";
import type { Agent, Tool } from "../policy/types.ts";
import { runClaim, storableRun } from "../runs/claim.ts";
import { lineageOf } from "../runs/lineage.ts";
import { callKey, runKey } from "../runs/run.ts";
import { storableId } from "../secrets/storable-id.ts";
import type { Core } from "../service/core.ts";
import { type Call, withEdits } from "./call.ts";
import type { Proposal } from "./proposal.ts";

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

export async function prepare(
  core: Core,
  agent: Agent,
  request: DecisionRequest,
  present: () => boolean,
): Promise<Proposal> {
  const { args } = request;
  const policy = core.policy();
  const guard = core.guard(agent.name);
  // Nearly every request has nothing to mask, and one look says so.
  const suspect = guard.mayMask(Object.values(request).filter((value) => value !== args));
  const shown = suspect ? await storable(core, guard, request) : request;
  const { call_id: callId, tool } = shown;
  return {
    agent,
    run: runClaim(policy, agent.name, shown),
    callId,
    tool,
    user: request.user,
    args,
    facts: request.facts,
    argsHash: core.keyring.hash(`${tool}\t${canonicalJson(args)}`),
    inspection: await guard.inspect({ id: callId, tool, args, exempt: policy.tools.get(tool)?.exempt }),
    shownFacts: shown.facts,
    evidence: shown.evidence,
    metadata: shown.metadata,
    attempt: request.attempt && core.keyring.hash(request.attempt),
    wantsClaim: () => request.claim !== false && present(),
  };
}

function whatIsKnown(books: Books, { run: claim, callId }: Proposal): { user?: string; call?: Call } {
  const run = books.get("runs", runKey(claim));
  const call = run && books.get("calls", callKey(run, callId));
  if (call) return { user: call.user, call };
  const known = { ...claim, no: 0, callPrefix: "", ...run };
  return { user: lineageOf(books, { ...known, parent: known.parent ?? claim.parent }).user };
}

/** Adds the facts that the service fetches itself, for the arguments that would run. They replace the caller's. */
export async function withLookups(core: Core, tool: Tool, proposal: Proposal): Promise<Proposal> {
  const agent = proposal.agent.name;
  const known = await core.ledger.submit({
    lane: `agent:${agent}`,
    apply: (books) => whatIsKnown(books, proposal),
  });
  const { call } = known;
  if (call && (call.status !== "approved" || call.argsHash !== proposal.argsHash)) {
    return { ...proposal, lookedUp: { revision: null } };
  }
  const revision = call?.approval?.revision ?? 0;
  // A secret that the guard has blocked must not leave in a look-up's URL either.
  const { blocked } = proposal.inspection;
  if (blocked) return { ...proposal, lookedUp: { revision, failure: blocked } };

  const args = withEdits(proposal.args, call?.approval?.edits);
  const found = await lookUpFacts(tool, { agent, user: proposal.user ?? known.user, args });
  const guard = core.guard(agent);
  if (!found.ok) return { ...proposal, lookedUp: { revision, failure: await guard.mask(found.reason) } };
  const facts = { ...proposal.facts, ...found.facts };
  return { ...proposal, facts, shownFacts: await guard.mask(facts), lookedUp: { revision } };
}
