import { type Expression, Failure, type Scope } from "../policy/cel/expression.ts";
import type { Lookup } from "../policy/types.ts";

/** Its message is safe to show. */
export class LookupFailure extends Error {}

const LONGEST_VALUE = 1024;
const VARIABLE = /\$\{(\w+)\}/g;
// URL parsers resolve these even when they are percent-encoded, so no escaping makes them data.
const DOT_SEGMENT = /\/(?:\.|%2e){1,2}(?=\/|$)/i;

export function urlFor(lookup: Lookup, scope: Scope): string {
  const target = lookup.target
    .map((part) => (typeof part === "string" ? part : escaped(part, scope)))
    .join("");
  // Some servers decode an escaped slash before they route.
  const path = (target.split("?")[0] ?? "").replace(/%2f|%5c/gi, "/");
  if (DOT_SEGMENT.test(path)) throw new LookupFailure('a value in its path is "." or ".."');
  return lookup.origin + target;
}

function escaped(part: Expression, scope: Scope): string {
  const value = part.run(scope);
  if (value instanceof Failure) throw new LookupFailure(value.cause);
  if (!["string", "number", "bigint", "boolean"].includes(typeof value)) {
    throw new LookupFailure(`${part.source} must be text or a number`);
  }
  const text = String(value);
  if (text === "" || text.length > LONGEST_VALUE || !text.isWellFormed()) {
    throw new LookupFailure(`${part.source} must be 1 to ${LONGEST_VALUE} valid characters`);
  }
  return encodeURIComponent(text);
}

/** The environment variables that its headers name. */
export function variablesOf(lookup: Lookup): string[] {
  return Object.values(lookup.headers).flatMap((template) =>
    [...template.matchAll(VARIABLE)].map(([, name = ""]) => name),
  );
}

export function fitsHeader(value: string): boolean {
  return !/[^\t -~]/.test(value);
}

export function headersFor(lookup: Lookup): Headers {
  const headers = new Headers({ accept: "application/json" });
  for (const [name, template] of Object.entries(lookup.headers)) {
    const value = template.replace(VARIABLE, (_whole, variable: string) => fromEnvironment(variable));
    if (!fitsHeader(value)) throw new LookupFailure(`its ${name} header is not one line of ASCII`);
    headers.set(name, value);
  }
  return headers;
}

function fromEnvironment(variable: string): string {
  const value = process.env[variable]?.trim();
  if (!value) throw new LookupFailure(`the environment variable ${variable} is not set`);
  return value;
}
