import type { Json } from "../json/value.ts";

const DEEPEST = 32;

/** Says why JSON that did not come through the API could not be judged and stored as it was written. */
export function findInexact(value: Json, depth = 0): string | undefined {
  if (typeof value === "number") {
    return Math.abs(value) > Number.MAX_SAFE_INTEGER ? "holds a number too large to keep exactly" : undefined;
  }
  if (typeof value === "string") {
    return value.includes("\0") || !value.isWellFormed() ? "holds a NUL or a lone surrogate" : undefined;
  }
  if (typeof value !== "object" || value === null) return undefined;
  if (depth >= DEEPEST) return `is nested more than ${DEEPEST} deep`;
  for (const [key, member] of Object.entries(value)) {
    const fault = findInexact(key) ?? findInexact(member, depth + 1);
    if (fault) return fault;
  }
  return undefined;
}
