import type { Code, Status } from "../api/contract.ts";
import type { EntryData, NewEntry, Subject } from "../audit/entry.ts";
import { addToCounter, moveHolds } from "../budgets/holds.ts";
import { countWaiting } from "../budgets/usage.ts";
import type { Books } from "../ledger/books.ts";
import type { Call } from "./call.ts";

type Outcome = EntryData["expiry"];
type CallEntryType = { [T in keyof EntryData]: EntryData[T] extends Outcome ? T : never }[keyof EntryData];

export function callSubject(call: Call): Subject {
  return {
    id: call.id,
    agent: call.agent,
    run_id: call.runId,
    run_no: call.runNo,
    user: call.user,
    tool: call.tool,
  };
}

export function pendingCounters(call: Pick<Call, "agent" | "runNo">): { run: string; agent: string } {
  return { run: `pending\trun\t${call.runNo}`, agent: `pending\tagent\t${call.agent}` };
}

/** The call as one that will never run, and so holds nothing. */
export function ended(call: Call, status: Status, code: Code, reason: string): Call {
  return { ...call, status, code, reason, deadline: undefined, holds: undefined };
}

/** Every call and every change to one goes through here, with its entry and with all that is counted from it. */
export function storeCall(books: Books, before: Call | undefined, call: Call, entry: NewEntry): Call {
  books.put("calls", call.id, call);
  moveHolds(books, before?.holds, call.holds);

  const waiting = Number(call.status === "pending") - Number(before?.status === "pending");
  if (waiting !== 0) {
    for (const counter of Object.values(pendingCounters(call))) addToCounter(books, counter, waiting);
    if (call.approval?.meter) countWaiting(books, call.approval.meter, waiting);
  }
  books.record(entry, call.approval !== undefined || (!before && call.findings !== undefined));
  return call;
}

/** Stores a change to a call, with an entry that says where it left the call. */
export function saveCall<T extends CallEntryType>(
  books: Books,
  before: Call,
  changed: Call,
  entry: { type: T; actor: string; data: Omit<EntryData[T], keyof Outcome> },
): Call {
  const call = { ...changed, updatedAt: books.now, decisionSeq: undefined };
  // Object.assign, since a spread followed by more members costs ten times as much, on every result.
  const data = Object.assign(
    { call_id: call.callId, status: call.status, code: call.code, reason: call.reason },
    entry.data,
  );
  const told = Object.assign(callSubject(call), { type: entry.type, actor: entry.actor, data });
  return storeCall(books, before, call, told as NewEntry);
}

export function recordRefusedOn(books: Books, call: Call, actor: string, data: EntryData["refusal"]): void {
  books.record({ ...callSubject(call), type: "refusal", actor, data }, data.findings !== undefined);
}
