import { hash } from "node:crypto";
import type { Code, DecisionAnswer, Evidence, ResultRequest, Status } from "../api/contract.ts";
import type { Hold } from "../approvals/call.ts";
import type { Amounts, Meter } from "../budgets/meter.ts";
import type { Finding } from "../guard/types.ts";
import { canonicalJson } from "../json/canonical.ts";
import type { JsonObject } from "../json/value.ts";
import type { KillTarget } from "../kills/kill.ts";
import type { Ask } from "../policy/types.ts";
import type { RunRef } from "../runs/run.ts";

/** `id` is `agent:NAME`, `operator:NAME`, `slack:USER_ID` or `system`. */
export type Actor = { id: string; name: string };
export const SYSTEM: Actor = { id: "system", name: "Countersign" };

/** Every entry that changes a call says where that left it. */
type Outcome = { call_id: string; status: Status; code: Code; reason: string };
type Signed = { name: string; slack_user: string; revision: number };
type KillData = KillTarget & { name: string; reason: string };
type MeterData = { meter: string; kind: Meter["kind"]; subject?: string };

export interface EntryData {
  /** A proposal and its verdict. With status `claimed` it is the claim too. */
  decision: Outcome & {
    args: JsonObject;
    args_hash: string;
    attempt_hash?: string;
    holds?: Hold[];
    masked?: string[];
    facts?: JsonObject;
    evidence?: Evidence[];
    metadata?: JsonObject;
    findings?: Finding[];
    rule?: string;
    asks?: readonly Ask[];
    observed?: DecisionAnswer["observed"];
    policy: string;
  };
  vote: Outcome & Signed & { reviews: string[] };
  edit: Outcome & Signed & { edits: JsonObject; asks: readonly Ask[]; policy: string };
  rejection: Outcome & Signed;
  /** The claim of a call approved earlier, or with status `denied` the failure of its second check. */
  claim: Outcome & { facts?: JsonObject; policy: string };
  result: Outcome & ResultRequest;
  expiry: Outcome;
  /** Withdrawn by the agent, or cancelled by `kill`. */
  cancel: Outcome & { kill?: string };
  reminder: Outcome & { review: string };
  escalation: Outcome & { review: string; to: string };
  /** Something that was tried and changed nothing. */
  refusal: { attempted: string; code: string; reason: string; name?: string; findings?: Finding[] };
  kill: KillData;
  /** The last request in a kill's scope has been cancelled. */
  kill_complete: KillData & { cancelled: number };
  resume: KillData;
  run: { parent?: RunRef };
  step: { step_id: string; model?: string; tokens: number; cost_usd: number; code: Code; policy: string };
  budget_stop: MeterData & { reason: string };
  budget_grant: MeterData & { name: string; stop: number; granted: Amounts };
  /** Entries up to `through` were removed under the retention setting. */
  prune: { through: number; hash: string };
}

export type EntryType = keyof EntryData;

/** What an entry is about. `id` is a call's or a kill's. */
export type Subject = {
  id?: string;
  agent?: string;
  run_id?: string;
  run_no?: number;
  user?: string;
  tool?: string;
};

export type NewEntry = {
  [T in EntryType]: Subject & { type: T; actor: string; data: EntryData[T] };
}[EntryType];

/** As it is hashed and stored. `at` is the database's time, in ISO 8601. */
export type Entry = NewEntry & { seq: number; at: string; replica: string };

function optional(name: string, value: string | number | undefined): string {
  return value === undefined ? "" : name + canonicalJson(value);
}

/** The entry's canonical JSON. Its outer members are always the same, so they are not sorted anew each time. */
export function entryText(entry: NewEntry, seq: number, at: string, replica: string): string {
  return [
    `{"actor":${canonicalJson(entry.actor)}`,
    optional(',"agent":', entry.agent),
    `,"at":"${at}","data":`,
    canonicalJson(entry.data),
    optional(',"id":', entry.id),
    `,"replica":"${replica}"`,
    optional(',"run_id":', entry.run_id),
    optional(',"run_no":', entry.run_no),
    `,"seq":${seq}`,
    optional(',"tool":', entry.tool),
    `,"type":"${entry.type}"`,
    optional(',"user":', entry.user),
    "}",
  ].join("");
}

export type Head = { seq: number; hash: string };
export const GENESIS: Head = { seq: 0, hash: "0".repeat(64) };

/** An entry's hash: SHA-256 of the previous hash in hex followed by the entry's canonical JSON. */
export function link(previous: string, text: string): string {
  return hash("sha256", previous + text, "hex");
}
