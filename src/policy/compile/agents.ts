import type { GuardOptions } from "../../guard/types.ts";
import { toUnits } from "../amounts.ts";
import type { Place } from "../file/place.ts";
import type { AgentFile, PolicyFile } from "../file/policy-schema.ts";
import { nearMatches } from "../near.ts";
import type { Agent, Allowance, Principal, Tool } from "../types.ts";
import { checkDefined } from "./names.ts";

type Tools = ReadonlyMap<string, Tool>;

export function compileAgent(
  name: string,
  file: AgentFile,
  guard: GuardOptions,
  tools: Tools,
  place: Place,
): Agent {
  for (const [index, tool] of file.tools.entries())
    checkDefined("tool", tool, tools, place.at("tools", index));
  if (file.mode === "observe")
    place.at("mode").warn(`${name} is only observed: the policy stops none of its calls`);
  return {
    name,
    owner: file.owner ?? null,
    tools: new Set(file.tools),
    mode: file.mode,
    guard: compileGuard(guard, file.guard, tools, place.at("guard")),
    budget: {
      run: compileAllowance(file.budget.run),
      userPerDay: compileAllowance(file.budget.user_per_day),
      perDay: compileAllowance(file.budget.per_day),
    },
    maxPending: file.max_pending,
    breaker: file.breaker ? { denials: file.breaker.denials, withinMs: file.breaker.within } : null,
    requestsPerSecond: file.requests_per_second,
  };
}

export function compileGuard(
  base: GuardOptions,
  file: PolicyFile["guard"],
  tools: Tools,
  place: Place,
): GuardOptions {
  // Denying a tool that the policy lacks is harmless, unless it is a slip for one that it has.
  for (const name of file?.denied_tools ?? []) {
    const [near] = tools.has(name) ? [] : nearMatches(name, tools.keys());
    if (near) place.at("denied_tools").warn(`there is no tool named ${name}`, `did you mean ${near}?`);
  }
  return { ...base, ...file };
}

function compileAllowance(file: AgentFile["budget"]["run"]): Allowance | null {
  const measures = Object.entries(file ?? {});
  if (measures.length === 0) return null;
  return Object.fromEntries(
    measures.map(([measure, size]) => [measure, toUnits(size, measure === "usd" ? 12 : 0)]),
  );
}

export function compileKeys(file: PolicyFile, place: Place): Map<string, Principal> {
  const keys = new Map<string, Principal>();
  for (const [role, holders] of [
    ["agent", file.agents],
    ["operator", file.operators],
  ] as const) {
    for (const [name, holder] of Object.entries<{ keys: string[] }>(holders)) {
      for (const [index, hash] of holder.keys.entries()) {
        const other = keys.get(hash);
        if (other) {
          place
            .at(`${role}s`, name, "keys", index)
            .fail(
              `this key already belongs to the ${other.role} ${other.name}`,
              "make another with `countersign key`",
            );
        }
        keys.set(hash, { role, name });
      }
    }
  }
  return keys;
}
