import type { GuardOptions } from "./types.ts";

/** A test that names the list which refuses a tool, if one does. An empty `allowed_tools` refuses none. */
export function toolLists(options: GuardOptions): (tool: string) => "denied_tools" | "allowed_tools" | null {
  const allowed = new Set(options.allowed_tools);
  const denied = new Set(options.denied_tools);
  return (tool) => {
    if (denied.has(tool)) return "denied_tools";
    return allowed.size > 0 && !allowed.has(tool) ? "allowed_tools" : null;
  };
}
