import { posix } from "node:path";
import type { Field } from "../types.ts";
import type { Judgement } from "./destination.ts";

// What a shell, Windows or a URL decoder would turn into another path than the one judged here.
const UNSAFE = /[\p{Cc}\\]|^~|^\$|^[a-z][a-z0-9+.-]*:|%(?:2e|2f|5c|25|00)|^\s|\s$/iu;

/** Judges the text alone: the files, and any symbolic links among them, are on the agent's host. */
export function judgePath(field: Field, value: string): Judgement {
  if (value === "" || UNSAFE.test(value)) {
    return {
      invalid: "must be a plain path with forward slashes, without ~, $, a drive, a scheme or escapes",
    };
  }
  const [first] = field.within ?? [];
  if (first === undefined) return undefined;
  const resolved = posix.resolve(first, value);
  const isInside = field.within?.some(
    (root) => resolved === root || resolved.startsWith(posix.join(root, "/")),
  );
  return isInside ? undefined : { outside: resolved };
}
