import type { Place } from "../file/place.ts";
import { suggest } from "../near.ts";

/** Reports a name that the file uses and does not define. */
export function checkDefined(
  kind: "agent" | "tool" | "review",
  name: string | undefined,
  defined: ReadonlyMap<string, unknown>,
  place: Place,
): void {
  if (name === undefined || defined.has(name)) return;
  place.fail(
    `there is no ${kind} named ${name}`,
    suggest(name, defined.keys()) ?? `define it under ${kind}s`,
  );
}
