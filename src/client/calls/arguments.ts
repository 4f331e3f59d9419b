import type { Json, JsonObject } from "../../json/value.ts";
import { CountersignError } from "../errors.ts";

// Also ends the walk of a cycle. The service's own limit is lower.
const MAX_DEPTH = 64;

/**
 * A copy of the arguments that JSON carries unchanged. `JSON.stringify` would quietly turn NaN into null
 * and a Map into {}, and the tool would then run with something that its caller never passed.
 */
export function copyArguments(args: unknown): JsonObject {
  if (!isPlainObject(args))
    throw new CountersignError("invalid", "A tool's arguments must be a plain object");
  return copy(args, "args", 0) as JsonObject;
}

function copy(value: unknown, field: string, depth: number): Json {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (depth > MAX_DEPTH) throw new CountersignError("invalid", "The arguments are nested too deeply");
  if (typeof value === "number") {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    throw new CountersignError("invalid", `${field} is not a number that JSON keeps exactly; send a string`);
  }
  if (Array.isArray(value))
    return Array.from(value, (item, index) => copy(item, `${field}[${index}]`, depth + 1));
  if (!isPlainObject(value)) {
    throw new CountersignError(
      "invalid",
      `${field} must be a string, number, boolean, null, list or plain object`,
    );
  }
  const given = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(given.map(([key, member]) => [key, copy(member, `${field}.${key}`, depth + 1)]));
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  // Not compared with Object.prototype, which differs inside a test runner's sandbox.
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
