import type { Hold } from "../approvals/call.ts";
import type { Books } from "../ledger/books.ts";
import { judgeLimit } from "../policy/judge-limit.ts";
import type { Ask, LimitUse } from "../policy/types.ts";
import { windowOf } from "./windows.ts";

export type Priced = { denied: LimitUse; reason: string } | { holds: Hold[]; asks: Ask[] };

/** What a call would hold against each limit in place of `held`, and what the totals then call for. */
export function priceHolds(
  books: Books,
  { timeZone, hash }: { timeZone: string; hash(text: string): string },
  uses: readonly LimitUse[],
  held: readonly Hold[] = [],
): Priced {
  const holds: Hold[] = [];
  const asks: Ask[] = [];
  for (const use of uses) {
    const counter = hash(`${use.name}\t${windowOf(timeZone, use.window, books.now)}\t${use.per}`);
    const stored = books.get("counters", counter);
    const own = held.find((hold) => hold.counter === counter);
    const total = BigInt(stored?.total ?? 0) - BigInt(own?.amount ?? 0) + use.amount;
    let verdict = judgeLimit(use, total);
    if (verdict.effect === "deny") return { denied: use, reason: verdict.reason };

    const amount = String(use.amount);
    if (own?.amount === amount) {
      // It keeps its place in line: calls that came after it were asked about on their own account.
      if (BigInt(own.total) < total) verdict = judgeLimit(use, BigInt(own.total));
      holds.push(own);
    } else {
      const nth = (stored?.count ?? 0) + (own ? 0 : 1);
      holds.push({ limit: use.name, counter, amount, total: String(total), nth });
    }
    if (verdict.effect === "ask")
      asks.push({ review: use.review, rule: `limit: ${use.name}`, reason: verdict.reason });
  }
  return { holds, asks };
}

/** Writes out the totals for a card. `holds` is what `priceHolds` made of `uses`. */
export function showHolds(holds: readonly Hold[], uses: readonly LimitUse[]): Hold[] {
  return holds.map((hold, index) => ({ ...hold, shown: uses[index]?.format(BigInt(hold.total)) }));
}

export function addToCounter(books: Books, key: string, count: number, amount = 0n): void {
  const stored = books.get("counters", key);
  const total = String(BigInt(stored?.total ?? 0) + amount);
  books.put("counters", key, { total, count: (stored?.count ?? 0) + count });
}

/** A call's holds are stored with it and replaced in the same commit, so none is released twice. */
export function moveHolds(books: Books, from: readonly Hold[] = [], to: readonly Hold[] = []): void {
  for (const hold of from)
    if (!to.includes(hold)) addToCounter(books, hold.counter, -1, -BigInt(hold.amount));
  for (const hold of to) if (!from.includes(hold)) addToCounter(books, hold.counter, 1, BigInt(hold.amount));
}
