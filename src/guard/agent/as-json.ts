import type { Json } from "../../json/value.ts";

/** Keeps what `JSON.stringify` would drop or refuse, so that it is scanned too. */
function withoutLoss(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (value instanceof Map || value instanceof Set) return [...value];
  if (value instanceof Error) return { ...value, name: value.name, message: value.message };
  return value;
}

export function asJson(value: unknown): Json {
  return JSON.parse(JSON.stringify(value, withoutLoss) ?? "null");
}
