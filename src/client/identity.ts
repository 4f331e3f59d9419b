import { randomUUID } from "node:crypto";
import type { RunsRequest } from "../api/contract.ts";
import { CountersignError } from "./errors.ts";

export type RunIdentity = RunsRequest["runs"][number];

export interface RunOptions {
  /** Give the same id to continue a run in another process. Default: a new one. */
  id?: string;
  /** On whose behalf the agent acts. It comes from your own code, never from the model. */
  user?: string;
  /** The run that started this one, or its id; with `agent` when it belongs to another agent. */
  parent?: string | { id: string; agent?: string };
}

/** Checked here because runs are registered in batches, where one bad id would spoil the rest. */
export function identify({ id = randomUUID(), user, parent }: RunOptions): RunIdentity {
  const ancestor = typeof parent === "string" ? { id: parent } : parent;
  const identity = { run_id: id, user, parent_run_id: ancestor?.id, parent_agent: ancestor?.agent };
  for (const [field, value] of Object.entries(identity)) {
    if (value !== undefined && !isId(value)) {
      throw new CountersignError(
        "invalid",
        `${field} must be text of 1 to 256 characters, none of them a control character`,
      );
    }
  }
  if (ancestor && ancestor.id === undefined) throw new CountersignError("invalid", "parent needs an id");
  return identity;
}

function isId(value: unknown): boolean {
  return typeof value === "string" && value.length <= 256 && /^[^\p{Cc}\p{Cs}]+$/u.test(value);
}
