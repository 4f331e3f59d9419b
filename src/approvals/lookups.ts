import { lookUpFacts } from "../facts/look-up.ts";
import type { Books } from "../ledger/books.ts";
import type { Tool } from "../policy/types.ts";
import { lineageOf } from "../runs/lineage.ts";
import { callKey, runKey } from "../runs/run.ts";
import type { Core } from "../service/core.ts";
import { type Call, withEdits } from "./call.ts";
import type { Proposal } from "./proposal.ts";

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
