import type { StepAnswer } from "../api/contract.ts";
import { type Call, dueAt } from "../approvals/call.ts";
import type { Meter } from "../budgets/meter.ts";
import type { Kill } from "../kills/kill.ts";
import { type Run, runKey } from "../runs/run.ts";

/** `total` is in millionths, as decimal text. */
export type Counter = { total: string; count: number };

export type Receipt = { step?: { cost: string; sent: string; answer: StepAnswer }; rejection?: string };

export interface Rows {
  calls: Call;
  runs: Run;
  kills: Kill;
  counters: Counter;
  meters: Meter;
  receipts: Receipt;
}

export type Table = keyof Rows;

/** In the order of the parameters of `ledger_read` and `ledger_write`. */
export const TABLES = ["calls", "runs", "kills", "counters", "meters", "receipts"] as const;

export const ROW = "\x1e";
export const FIELD = "\x1f";

export function perTable<T>(make: (table: Table) => T): Record<Table, T> {
  return {
    calls: make("calls"),
    runs: make("runs"),
    kills: make("kills"),
    counters: make("counters"),
    meters: make("meters"),
    receipts: make("receipts"),
  };
}

function reviewNames(call: Call): string {
  const names = call.approval?.reviews.flatMap(({ name, escalatedTo }) =>
    escalatedTo ? [name, escalatedTo] : name,
  );
  return names?.join("\t") ?? "";
}

function killState(kill: Kill): string {
  if (kill.resumed) return "resumed";
  return kill.cancelled === undefined ? "cancelling" : "active";
}

/** The columns between a row's key and its `doc`. */
const COLUMNS: { [T in Table]: (row: Rows[T]) => (string | number | undefined)[] } = {
  calls: (call) => [
    call.runNo,
    call.agent,
    call.tool,
    call.status,
    reviewNames(call),
    call.createdAt,
    dueAt(call),
    call.decisionSeq,
  ],
  runs: (run) => [
    run.no,
    run.user,
    run.parent && runKey(run.parent),
    run.parent?.agent === run.agent ? undefined : run.parent?.agent,
    run.callPrefix,
  ],
  kills: (kill) => [kill.id, killState(kill)],
  counters: () => [],
  meters: () => [],
  receipts: () => [],
};

export function encodeRow<T extends Table>(table: T, key: string, row: Rows[T], doc: string): string {
  let line = key;
  for (const column of COLUMNS[table](row)) line += FIELD + (column ?? "");
  return line + FIELD + doc;
}
