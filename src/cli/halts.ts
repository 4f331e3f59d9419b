// What `kill` and `resume` share.
import type { KillScope } from "../api/contract.ts";
import type { KillRecord } from "../api/operator-contract.ts";
import { undecorated } from "../api/typed-id.ts";
import { describeTarget } from "../kills/kill.ts";

export const SCOPES: readonly KillScope[] = ["run", "agent", "user", "tool", "all"];

export function scopeOf(word: string): KillScope | undefined {
  return SCOPES.find((scope) => scope === undecorated(word).toLowerCase());
}

export function targetOf(kill: KillRecord): string {
  return `${describeTarget(kill)}${kill.agent === undefined ? "" : ` of agent ${kill.agent}`}`;
}

export function killLines(kill: KillRecord): string[] {
  return [`${kill.id}  ${targetOf(kill)}`, `  Halted by ${kill.by} at ${kill.at}: ${kill.reason}`];
}
