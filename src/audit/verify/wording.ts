import type { Sound } from "./verify.ts";
import type { Trust } from "./witness.ts";

const figure = (count: number): string => count.toLocaleString("en-US");

/** What a sound log shows, and what it does not. */
export function soundLines(
  { entries, prunedThrough, closing, matched, unchecked }: Sound,
  trust: Trust,
): string[] {
  const span = entries > 0 ? ` (${prunedThrough + 1} to ${closing.seq})` : "";
  const lines = [
    `OK: the chain of ${figure(entries)} ${entries === 1 ? "entry" : "entries"}${span} is intact.`,
    `Its head, ${closing.hash}, was signed at ${new Date(closing.at).toISOString()} by key ${closing.key}.`,
  ];
  if (prunedThrough > 0) lines.push(`Entries 1 to ${prunedThrough} were pruned, under a signed checkpoint.`);
  if (trust.keys.length === 0)
    lines.push("No --public-key was given, so this does not show whose key that is.");
  if (matched.length > 0)
    lines.push(
      `It matches your checkpoint of entry ${matched.at(-1)}${matched.length > 1 ? ` and ${matched.length - 1} before it` : ""}.`,
    );
  else
    lines.push(
      "No --checkpoint was given, so a log cut short or rewritten whole before that would look the same.",
    );
  if (unchecked.length > 0)
    lines.push(
      `${unchecked.length} of your checkpoints lie in the pruned part: check them against the archive.`,
    );
  return lines;
}
