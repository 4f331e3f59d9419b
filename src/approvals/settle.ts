import { SYSTEM } from "../audit/entry.ts";
import { findKill } from "../kills/halt.ts";
import { killKey, killReason } from "../kills/kill.ts";
import type { Books } from "../ledger/books.ts";
import { type Lineage, lineageOf } from "../runs/lineage.ts";
import { runKey } from "../runs/run.ts";
import { type Call, isOpen } from "./call.ts";
import { ended, saveCall } from "./save.ts";

/** Ends an open call whose deadline has passed or that a kill covers. Every transition starts with this. */
export function settle(books: Books, call: Call, lineage: Lineage): Call {
  if (!isOpen(call)) return call;
  if (call.deadline !== undefined && books.passed(call.deadline)) {
    const reason =
      call.status === "pending"
        ? "Nobody answered before the request expired"
        : "The approval expired unclaimed";
    return saveCall(books, call, ended(call, "expired", "expired", reason), {
      type: "expiry",
      actor: SYSTEM.id,
      data: {},
    });
  }
  const kill = findKill(books, lineage, call.tool);
  if (!kill) return call;
  books.put("kills", killKey(kill), { ...kill, cancelledSoFar: kill.cancelledSoFar + 1 });
  const cancelled = ended(call, "cancelled", "killed", killReason(kill));
  return saveCall(books, call, cancelled, { type: "cancel", actor: kill.by.id, data: { kill: kill.id } });
}

export function settleById(books: Books, id: string): Call | undefined {
  const call = books.need("calls", id);
  if (!call || !isOpen(call)) return call;
  const run = books.need("runs", runKey(call));
  return run && settle(books, call, lineageOf(books, run));
}
