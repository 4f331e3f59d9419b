import type { Socket } from "node:net";
import type { DecisionAnswer, DecisionRequest } from "../api/contract.ts";
import { Refusal } from "../errors.ts";
import type { Agent } from "../policy/types.ts";
import type { Core } from "../service/core.ts";
import { decide, LOOK_UP_AGAIN } from "./decide.ts";
import { prepare, withLookups } from "./prepare.ts";
import type { Proposal } from "./proposal.ts";
import type { Waiters } from "./waiters.ts";

export interface Caller {
  agent: Agent;
  /** After a wait. Throws if the caller's key has been taken out of the policy meanwhile. */
  agentNow(): Agent;
  socket: Socket;
  bytes: number;
}

async function submit(core: Core, prepared: Proposal, weight: number): Promise<DecisionAnswer> {
  const { agent } = prepared;
  const rules = { policy: core.policy(), hash: core.keyring.hash };
  const tool = agent.tools.has(prepared.tool) ? rules.policy.tools.get(prepared.tool) : undefined;
  for (let tries = 0; tries < 3; tries += 1) {
    const proposal = tool?.lookups.length ? await withLookups(core, tool, prepared) : prepared;
    const lane = `agent:${agent.name}`;
    const answer = await core.ledger.submit({
      lane,
      weight,
      apply: (books) => decide(books, rules, proposal),
    });
    if (answer !== LOOK_UP_AGAIN) return answer;
  }
  throw new Refusal(
    "unavailable",
    "The call kept changing while its facts were looked up. Send the request again.",
  );
}

/** Answers a decision request, holding a pending one open for up to `waitMs`. */
export async function requestDecision(
  core: Core,
  waiters: Waiters,
  caller: Caller,
  request: DecisionRequest,
  waitMs: number,
): Promise<DecisionAnswer> {
  const { socket, bytes } = caller;
  const present = (): boolean => socket.writable && !socket.readableEnded;
  const first = await prepare(core, caller.agent, request, present);
  if (waitMs === 0) return submit(core, first, bytes);

  const until = performance.now() + waitMs;
  const watch = waiters.watch(first.agent.name, first.run.runId, first.callId);
  try {
    let answer = await submit(core, first, bytes);
    if (answer.status !== "pending") return answer;
    socket.once("close", watch.close);
    while (answer.status === "pending" && present() && (await watch.changed(until - performance.now()))) {
      answer = await submit(core, await prepare(core, caller.agentNow(), request, present), bytes);
    }
    return answer;
  } finally {
    socket.off("close", watch.close);
    watch.close();
  }
}
