import type { KillScope } from "../api/contract.ts";
import type { Actor } from "../audit/entry.ts";

export interface KillTarget {
  scope: KillScope;
  /** Absent for `all`. */
  target?: string;
  /** Narrows a `run` kill to one agent's run of that id. */
  agent?: string;
}

export interface Kill extends KillTarget {
  id: string;
  reason: string;
  by: Actor;
  at: number;
  /** The run that the target named, where there was just one. */
  run?: { agent: string; no: number };
  cancelledSoFar: number;
  /** How many requests it cancelled; set when none is left in its scope. */
  cancelled?: number;
  /** How often a later link has brought runs into its scope. Each unsets `cancelled` until another sweep. */
  widened?: number;
  /** Set by the first sweep to end, which is the only one that on-call is told of. */
  announced?: boolean;
  resumed?: { by: Actor; at: number };
}

export function killKey({ scope, target = "", agent = "" }: KillTarget): string {
  return `${scope}\t${target}\t${agent}`;
}

/** Such as "run run-7f3a" or "everything". */
export function describeTarget({ scope, target }: KillTarget): string {
  return scope === "all" ? "everything" : `${scope} ${target}`;
}

export function killReason(kill: Kill): string {
  return `${kill.by.name} halted ${describeTarget(kill)}: ${kill.reason}`;
}
