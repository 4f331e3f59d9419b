// What an agent, or an operator for it, says of a call afterwards: its result, or that it is withdrawn.
import type { ResultRequest } from "../api/contract.ts";
import { Refusal } from "../errors.ts";
import type { Books } from "../ledger/books.ts";
import type { Principal } from "../policy/types.ts";
import { type Call, isOpen } from "./call.ts";
import { noSuchCall } from "./queries.ts";
import { ended, recordRefusedOn, saveCall } from "./save.ts";
import { settleById } from "./settle.ts";

/** An agent is not told that another's call exists. */
export function visibleTo({ role, name }: Principal, call: Call | undefined): Call {
  if (!call || (role === "agent" && call.agent !== name)) throw noSuchCall();
  return call;
}

function refuse(books: Books, call: Call, actor: string, attempted: string, reason: string): Refusal {
  recordRefusedOn(books, call, actor, { attempted, code: "conflict", reason });
  return new Refusal("conflict", reason);
}

export function report(books: Books, by: Principal, id: string, result: ResultRequest): Call | Refusal {
  const call = visibleTo(by, books.need("calls", id));
  const actor = `${by.role}:${by.name}`;
  if (call.result?.outcome === result.outcome) return call;
  if (call.status !== "claimed") {
    const reason = call.result
      ? `The first result is final: ${call.status}.`
      : `This call is ${call.status}, not claimed.`;
    return refuse(books, call, actor, "result", reason);
  }
  // A failed call may have done part of its work, so it keeps its share of the limits.
  const holds = result.outcome === "not_run" ? undefined : call.holds;
  const reported = { ...call, status: result.outcome, holds, result: { ...result, by: actor } };
  return saveCall(books, call, reported, { type: "result", actor, data: result });
}

export function withdraw(books: Books, by: Principal, id: string, why: string | undefined): Call | Refusal {
  const call = visibleTo(by, settleById(books, id));
  const actor = `${by.role}:${by.name}`;
  if (call.claim)
    return refuse(
      books,
      call,
      actor,
      "cancel",
      "This call has been claimed. If it did not run, report not_run.",
    );
  if (!isOpen(call)) return call;
  const cancelled = ended(call, "cancelled", "cancelled", `Withdrawn by the agent${why ? `: ${why}` : ""}`);
  return saveCall(books, call, cancelled, { type: "cancel", actor, data: {} });
}
