import type { Status } from "../api/contract.ts";
import { type Hold, withEdits } from "../approvals/call.ts";
import type { Entry } from "../audit/entry.ts";
import type { Header } from "../audit/export/format.ts";
import type { Bytes } from "../audit/export/lines.ts";
import { readExport } from "../audit/export/read.ts";
import { summarize } from "../policy/describe.ts";
import type { Effect, Policy, ToolCall } from "../policy/types.ts";
import { differs, gapsInRecord, type Ruling, recordedRuling, rulingOf } from "./ruling.ts";
import { Totals } from "./totals.ts";

/** A call that would get another ruling, or about which replay is unsure. */
export interface Difference {
  seq: number;
  at: string;
  agent: string;
  run_id: string;
  call_id: string;
  tool: string;
  summary: string;
  before: Ruling;
  after: Ruling;
  changed: boolean;
  doubts: string[];
  /** What people did with it at the time. */
  answer?: "approved" | "edited" | "rejected" | "expired";
}

export interface ReplayReport {
  replayed: number;
  /** Calls that a kill, a budget, the guard, a cap or an earlier rejection denied. */
  skipped: number;
  differences: Difference[];
}

/** Which calls to report on. The others are still replayed, since they count towards the totals. */
export type Selection = { since?: string; agent?: string; tool?: string };

type Decision = Extract<Entry, { type: "decision" }>;
type OpenCall = { call: ToolCall; holds: Hold[]; before: Effect; after: Effect; difference?: Difference };

const ANSWERS: Partial<Record<Status, Difference["answer"]>> = {
  approved: "approved",
  rejected: "rejected",
  expired: "expired",
};
const NEVER_RAN: readonly Status[] = ["denied", "rejected", "expired", "cancelled", "not_run"];

function callOf({ agent = "", tool = "", user, at, data: { args, facts = {} } }: Decision): ToolCall {
  return { agent, tool, user, args, facts, now: Date.parse(at), shown: { user, args, facts } };
}

class Replay {
  readonly report: ReplayReport = { replayed: 0, skipped: 0, differences: [] };
  readonly #totals: Totals;
  /** Calls whose later entries can still change a total or a difference. */
  readonly #open = new Map<string | undefined, OpenCall>();
  #started = false;

  constructor(
    private readonly policy: Policy,
    private readonly selection: Selection,
  ) {
    this.#totals = new Totals(policy);
  }

  take(entry: Entry, { filter, after }: Header): void {
    if (!this.#started && (filter || after > 0))
      this.#totals.missingBefore(filter ? undefined : Date.parse(entry.at));
    this.#started = true;
    const open = this.#open.get(entry.id);
    if (entry.type === "decision") this.#decide(entry);
    else if (open) this.#follow(open, entry);
  }

  #decide(entry: Decision): void {
    const { since = "", agent = entry.agent, tool = entry.tool } = this.selection;
    const selected = entry.at >= since && agent === entry.agent && tool === entry.tool;
    const before = recordedRuling(entry.data);
    if (selected) this.report[before ? "replayed" : "skipped"] += 1;
    if (!before) return;

    const call = callOf(entry);
    const { judgement, doubts: aboutTotals } = this.#totals.judge(call);
    const after = rulingOf(judgement);
    const gaps = gapsInRecord(this.policy, call, entry.data.masked);
    const doubts = [...gaps, ...aboutTotals];
    const changed = differs(before, after);
    let difference: Difference | undefined;
    if (selected && (changed || doubts.length > 0)) {
      const { seq, at, run_id = "", data } = entry;
      const names = { agent: call.agent, run_id, call_id: data.call_id, tool: call.tool };
      difference = {
        seq,
        at,
        ...names,
        summary: summarize(this.policy, call),
        before,
        after,
        changed,
        doubts,
      };
      this.report.differences.push(difference);
    }

    const held = judgement.effect === "deny" ? [] : judgement.holds;
    this.#totals.move([], held);
    if (gaps.length > 0 || (changed && after.effect === "ask")) this.#totals.markGuessed(held);
    if (before.effect !== "deny" && (held.length > 0 || difference)) {
      this.#open.set(entry.id, { call, holds: held, before: before.effect, after: after.effect, difference });
    }
  }

  /** What happened to a call happens again, except for answers to a card that the candidate would not post. */
  #follow(open: OpenCall, entry: Entry): void {
    if (!("status" in entry.data)) return;
    const { status } = entry.data;
    const answer = entry.type === "edit" ? "edited" : ANSWERS[status];
    if (open.difference && answer && (open.difference.answer !== "edited" || answer !== "approved")) {
      open.difference.answer = answer;
    }

    const ranUnasked = open.before === "ask" && open.after === "allow";
    if (entry.type === "edit" && !ranUnasked) {
      const args = withEdits(open.call.args, entry.data.edits);
      open.call = { ...open.call, args, shown: { ...open.call.shown, args } };
    }
    if (status === "not_run" || (NEVER_RAN.includes(status) && !ranUnasked))
      this.#totals.move(open.holds, []);
    else if ((entry.type === "edit" || entry.type === "claim") && !ranUnasked)
      this.#holdAgain(open, entry.at);
    if (!["pending", "approved", "claimed"].includes(status)) this.#open.delete(entry.id);
  }

  /** An edit changes the amount, and a claim moves it to the day or hour in which it ran. */
  #holdAgain(open: OpenCall, at: string): void {
    if (open.holds.length === 0) return;
    const { judgement } = this.#totals.judge({ ...open.call, now: Date.parse(at) }, open.holds);
    if (judgement.effect === "deny") this.#totals.markGuessed(open.holds);
    else {
      this.#totals.move(open.holds, judgement.holds);
      open.holds = judgement.holds;
    }
  }
}

/** Judges every call in an export by `policy`, in order, and reports those that come out differently. */
export async function replay(policy: Policy, bytes: Bytes, selection: Selection = {}): Promise<ReplayReport> {
  const run = new Replay(policy, selection);
  await readExport(bytes, (entry, header) => run.take(entry, header));
  return run.report;
}
