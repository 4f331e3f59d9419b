import { hash } from "node:crypto";
import type { Subject } from "../audit/entry.ts";

export type RunRef = { agent: string; runId: string };

export interface Run extends RunRef {
  /** The number of the run's first audit entry. Entries are indexed by it, which keeps new ones together. */
  no: number;
  /** See `callPrefixOf`. */
  callPrefix: string;
  user?: string;
  parent?: RunRef;
  /** Set once a reviewer has rejected one of its calls. */
  hasRejections?: boolean;
  /** When its latest calls were denied, for the breaker. */
  denials?: number[];
}

/** Ids hold no control characters, so a tab keeps the parts apart. The id leads: people look runs up by it. */
export function runKey(run: RunRef): string {
  return `${run.runId}\t${run.agent}`;
}

/** `user` is the run's own or the one that it inherits. */
export function runSubject({ run, user }: { run: Run; user: string | undefined }): Subject {
  return { agent: run.agent, run_id: run.runId, run_no: run.no, user };
}

/**
 * A call's id is a version 8 UUID: the millisecond at which its run began, 12 bits of the run's number, and a
 * hash of the ids. One index then finds a call by either name, and keeps the calls of live runs together.
 */
export function callPrefixOf(createdAt: number, no: number): string {
  const time = createdAt.toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-${(0x8000 + (no % 0x1000)).toString(16)}`;
}

export function callKey(run: Run, callId: string): string {
  const digest = hash("sha256", `${runKey(run)}\t${callId}`, "hex");
  return `${run.callPrefix}-8${digest.slice(0, 3)}-${digest.slice(3, 15)}`;
}
