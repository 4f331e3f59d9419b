// What an auditor passes on the command line: the thing itself, however it was pasted, or a file of them.
import { existsSync, readFileSync, statSync } from "node:fs";
import { Refusal } from "../../errors.ts";
import { type Checkpoint, findTokens, openCheckpoint } from "../checkpoints/token.ts";

function findIn(given: string, find: (text: string) => string[], otherwise: string): string[] {
  const direct = find(given);
  const found =
    direct.length === 0 && existsSync(given) && !statSync(given).isDirectory()
      ? find(readFileSync(given, "utf8"))
      : direct;
  if (found.length === 0) throw new Refusal("invalid", otherwise);
  return found;
}

export function readKeys(given: string): string[] {
  // Not a hash or a key that is part of a checkpoint, where hyphens join them.
  const keysIn = (text: string): string[] =>
    text.toLowerCase().match(/(?<![\w-])[0-9a-f]{64}(?![\w-])/g) ?? [];
  return findIn(
    given,
    keysIn,
    "--public-key takes the 64 hex digits that `countersign audit key` prints, or a file of them.",
  );
}

export function readCheckpoints(given: string): Checkpoint[] {
  const usage = "--checkpoint takes a whole checkpoint, which starts with checkpoint-v1-, or a file of them.";
  return findIn(given, findTokens, usage).map((token) => {
    const checkpoint = openCheckpoint(token);
    if (checkpoint) return checkpoint;
    throw new Refusal(
      "invalid",
      `The signature of ${token.slice(0, 40)}… does not hold: it was cut short, changed or miscopied.`,
    );
  });
}
