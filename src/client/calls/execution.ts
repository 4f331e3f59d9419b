import { randomUUID } from "node:crypto";
import type { DecisionAnswer, Halt, ResultRequest } from "../../api/contract.ts";
import type { Connection } from "../connection.ts";
import { messageOf, type RunHalted } from "../errors.ts";
import type { Halting } from "../halts/halting.ts";
import type { Call, Execute, Reporting } from "./call.ts";
import { claim, lookAhead, type Patience, report } from "./decisions.ts";
import { type Denied, type Outcome, type Pending, type Ready, withheld } from "./outcome.ts";
import { CallProposal } from "./proposal.ts";

/** What the calls of one run share. */
export interface RunScope {
  connection: Connection;
  halting: Halting;
  onError(error: unknown): void;
}

export async function checkCall<Args>(scope: RunScope, call: Call<Args>): Promise<Ready | Pending | Denied> {
  if (scope.halting.halted) return haltedDenial(scope.halting.halted);
  const answer = await lookAhead(scope.connection, proposalOf(scope, call).request);
  return answer.decision === "ask" && answer.ready
    ? { status: "ready", id: answer.id }
    : withhold(scope, answer, call.callId);
}

/** Decide, wait, run once with the approved arguments, report. */
export async function executeCall<Args, Result>(
  scope: RunScope,
  call: Call<Args>,
  execute: Execute<Args, Result>,
  options: Patience & Reporting<Result>,
): Promise<Outcome<Args, Result> | Pending> {
  const { halting } = scope;
  const signal = options.signal ? AbortSignal.any([halting.signal, options.signal]) : halting.signal;
  let answer: DecisionAnswer | undefined;
  try {
    const proposal = proposalOf(scope, call);
    answer = await claim(scope.connection, proposal.request, randomUUID(), {
      waitMs: options.waitMs,
      signal,
      resuming: proposal.factsFollowArguments && (options.resuming || options.waitMs !== undefined),
    });
    if (answer.decision !== "allow") return withhold(scope, answer, call.callId);
    if (!(await proposal.wasJudgedOnItsFacts(answer))) return giveBack(scope, answer.id);
    signal.throwIfAborted();
  } catch (error) {
    if (answer) await tell(scope, answer.id, () => ({ outcome: "not_run", summary: messageOf(error) }));
    if (halting.halted) return { ...haltedDenial(halting.halted), id: answer?.id };
    throw error;
  }

  const { id, reason } = answer;
  const args = answer.args as Args;
  let result: Result;
  try {
    result = await execute(args, {
      id,
      get signal(): AbortSignal {
        halting.listen();
        return signal;
      },
    });
  } catch (error) {
    await tell(scope, id, () => ({ outcome: "failed", summary: messageOf(error) }));
    throw error;
  }
  const reported = await tell(scope, id, () => ({
    outcome: options.failed?.(result) ? "failed" : "succeeded",
    summary: options.summary?.(result),
  }));
  return { status: "ran", id, result, args, edited: answer.edited === true, reason, reported };
}

function proposalOf<Args>({ connection, halting }: RunScope, call: Call<Args>): CallProposal<Args> {
  return new CallProposal(connection, halting.identity, call);
}

async function giveBack(scope: RunScope, id: string): Promise<Denied> {
  const reason = "A reviewer edited the call, and it was checked against the facts of the original arguments";
  await tell(scope, id, () => ({ outcome: "not_run", summary: reason }));
  return { status: "denied", id, code: "rule_error", reason, callStatus: "not_run", halted: false };
}

function withhold({ halting }: RunScope, answer: DecisionAnswer, callId: string): Denied | Pending {
  if (answer.halted) halting.halt(haltOf(answer));
  return withheld(answer, callId);
}

/** A call that trips the breaker is denied for a reason of its own, which says nothing of the run. */
function haltOf({ code, reason }: DecisionAnswer): Halt {
  if (code === "killed" || code === "budget") return { code, reason };
  return { code: "killed", reason: `The run was halted. Its last call was denied: ${reason}` };
}

function haltedDenial({ code, message }: RunHalted): Denied {
  return { status: "denied", code, reason: message, halted: true };
}

/** Never throws: the tool has run, and its caller must hear of that whatever happens here. */
async function tell(scope: RunScope, id: string, describe: () => ResultRequest): Promise<boolean> {
  try {
    await report(scope.connection, id, describe());
    return true;
  } catch (cause) {
    scope.onError(new Error(`The result of call ${id} was not recorded: ${messageOf(cause)}`, { cause }));
    return false;
  }
}
