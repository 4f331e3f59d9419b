import type { Socket } from "node:net";
import type { DecisionAnswer, DecisionRequest } from "../api/contract.ts";
import { Refusal } from "../errors.ts";
import type { Agent, Tool } from "../policy/types.ts";
import type { Core } from "../service/core.ts";
import { decide, LOOK_UP_AGAIN } from "./decide.ts";
import { withLookups } from "./lookups.ts";
import { prepare } from "./prepare.ts";
import type { Proposal } from "./proposal.ts";
import type { Waiters } from "./waiters.ts";

export interface Caller {
  agent: Agent;
  /** After a wait. Throws if the caller's key has been taken out of the policy meanwhile. */
  agentNow(): Agent;
  socket: Socket;
  bytes: number;
}

const MOST_LOOK_UPS = 3;

function submit(
  core: Core,
  proposal: Proposal,
  weight: number,
): Promise<DecisionAnswer | typeof LOOK_UP_AGAIN> {
  const rules = { policy: core.policy(), hash: core.keyring.hash };
  const lane = `agent:${proposal.agent.name}`;
  return core.ledger.submit({ lane, weight, apply: (books) => decide(books, rules, proposal) });
}

async function submitWithLookups(
  core: Core,
  tool: Tool,
  proposal: Proposal,
  weight: number,
): Promise<DecisionAnswer> {
  for (let tries = 0; tries < MOST_LOOK_UPS; tries += 1) {
    const answer = await submit(core, await withLookups(core, tool, proposal), weight);
    if (answer !== LOOK_UP_AGAIN) return answer;
  }
  throw new Refusal(
    "unavailable",
    "The call kept changing while its facts were looked up. Send the request again.",
  );
}

function answerNow(core: Core, proposal: Proposal, weight: number): Promise<DecisionAnswer> {
  const tool = core.policy().tools.get(proposal.tool);
  if (tool?.lookups.length && proposal.agent.tools.has(tool.name))
    return submitWithLookups(core, tool, proposal, weight);
  // Only facts that were looked up can be stale.
  return submit(core, proposal, weight) as Promise<DecisionAnswer>;
}

/** Answers a decision request, holding a pending one open for up to `waitMs`. */
export function requestDecision(
  core: Core,
  waiters: Waiters,
  caller: Caller,
  request: DecisionRequest,
  waitMs: number,
): Promise<DecisionAnswer> {
  const { socket, bytes } = caller;
  const present = (): boolean => socket.writable && !socket.readableEnded;

  async function answerWithin(first: Proposal): Promise<DecisionAnswer> {
    const until = performance.now() + waitMs;
    const watch = waiters.watch(first.agent.name, first.run.runId, first.callId);
    try {
      let answer = await answerNow(core, first, bytes);
      if (answer.status !== "pending") return answer;
      socket.once("close", watch.close);
      while (answer.status === "pending" && present() && (await watch.changed(until - performance.now()))) {
        answer = await answerNow(core, await prepare(core, caller.agentNow(), request, present), bytes);
      }
      return answer;
    } finally {
      socket.off("close", watch.close);
      watch.close();
    }
  }

  const answer = (first: Proposal): Promise<DecisionAnswer> =>
    waitMs === 0 ? answerNow(core, first, bytes) : answerWithin(first);
  const prepared = prepare(core, caller.agent, request, present);
  return prepared instanceof Promise ? prepared.then(answer) : answer(prepared);
}
