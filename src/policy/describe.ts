import type { Json } from "../json/value.ts";
import type { Scope } from "./cel/expression.ts";
import { formatValue, inline } from "./format.ts";
import type { Policy } from "./types.ts";

/** The action in plain words. Pass the masked values: they are written out. */
export function summarize(policy: Policy, call: Omit<Scope, "now">): string {
  const template = policy.tools.get(call.tool)?.summary;
  if (template) return template({ ...call, now: undefined });
  return `Run ${inline(call.tool)}${call.user === undefined ? "" : ` for ${inline(call.user)}`}`;
}

/** One argument in full, written by its type: "₹1,200". */
export function formatArg(policy: Policy, tool: string, name: string, value: Json | undefined): string {
  return formatValue(policy.tools.get(tool)?.args?.get(name), value);
}
