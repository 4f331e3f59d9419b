import type { Code, DecisionAnswer, Status } from "../../api/contract.ts";

/** The tool ran, once, with `args`. */
export interface Ran<Args, Result> {
  status: "ran";
  id: string;
  result: Result;
  args: Args;
  edited: boolean;
  reason: string;
  /** False when the service could not be told. The call then stays `claimed` until an operator settles it. */
  reported: boolean;
}

/** The tool did not run. Give `reason` to the model. */
export interface Denied {
  status: "denied";
  /** Absent when the run was known to be halted, so that nothing was asked. */
  id?: string;
  code: Code;
  reason: string;
  /** The stored call's status. With `already_claimed`, it says how the earlier execution ended. */
  callStatus?: Status;
  /** The whole run is stopped, not only this call. */
  halted: boolean;
}

/** A person has not answered yet. Make the same call again later, with the same run and `callId`. */
export interface Pending {
  status: "pending";
  id: string;
  callId: string;
  reason: string;
  expiresAt?: string;
}

/** A look-ahead found that the call could be claimed now. */
export interface Ready {
  status: "ready";
  id: string;
}

export type Outcome<Args, Result> = Ran<Args, Result> | Denied;

export function withheld(answer: DecisionAnswer, callId: string): Denied | Pending {
  const { id, code, reason } = answer;
  if (answer.decision === "ask")
    return { status: "pending", id, callId, reason, expiresAt: answer.expires_at };
  return { status: "denied", id, code, reason, callStatus: answer.status, halted: answer.halted === true };
}
