import { LIMITS } from "../api/limits.ts";
import { Refusal } from "../errors.ts";
import type { Json } from "./value.ts";

const [QUOTE, BACKSLASH, COLON] = [0x22, 0x5c, 0x3a];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const NUMBER = /[\d.eE+-]+/y;

/** The messages give a position and never the text there, which may be a secret. */
function refusal(problem: string, position: number): Refusal {
  return new Refusal("invalid", `The JSON ${problem} (at character ${position}).`);
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); ; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before -= 1;
    if ((end - before) % 2 === 1) return end;
  }
}

function unescaped(literal: string, position: number): string {
  const value = JSON.parse(literal) as string;
  if (value.includes("\0")) throw refusal("has a string with a NUL character", position);
  if (!value.isWellFormed()) throw refusal("has a string with half of a surrogate pair", position);
  return value;
}

function checkNumber(text: string, start: number): number {
  NUMBER.lastIndex = start;
  const literal = NUMBER.exec(text)?.[0] ?? "0";
  const size = Number(literal);
  if (size > Number.MAX_SAFE_INTEGER && (!/e/i.test(literal) || size === Number.POSITIVE_INFINITY)) {
    throw refusal("has a number too large to keep exactly; send it as a string", start);
  }
  return start + literal.length - 1;
}

/**
 * One pass over valid JSON for what `JSON.parse` lets through but other readers would take differently.
 * Gives the number of keys. Only `keepingKeys` does it notice a duplicate, which doubles its cost.
 */
function check(text: string, keepingKeys: boolean): number {
  const hasEscapes = text.includes("\\");
  /** The keys so far of each object or list that is open. */
  const open: (Set<string> | undefined)[] = [];
  let count = 0;
  let start = 0;
  let end = 0;
  let decoded: string | undefined;
  for (let at = 0; at < text.length; at += 1) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) {
      start = at;
      end = endOfString(text, at);
      if (hasEscapes) decoded = unescaped(text.slice(start, end + 1), start);
      at = end;
    } else if (char === COLON) {
      const key = decoded ?? text.slice(start + 1, end);
      if (key === "__proto__") throw refusal("has the key __proto__", start);
      const keys = open[open.length - 1];
      if (keys && keys.size === keys.add(key).size) throw refusal("has a duplicate key", start);
      count += 1;
    } else if (char === OPEN_OBJECT || char === OPEN_LIST) {
      if (open.push(keepingKeys ? new Set() : undefined) > LIMITS.depth) {
        throw refusal(`is nested more than ${LIMITS.depth} deep`, at);
      }
    } else if (char === CLOSE_OBJECT || char === CLOSE_LIST) {
      open.pop();
    } else if (char >= 0x30 && char <= 0x39) {
      at = checkNumber(text, at);
    }
  }
  return count;
}

function countKeys(value: Json | undefined): number {
  if (typeof value !== "object" || value === null) return 0;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item);
  else for (const key in value) count += 1 + countKeys(value[key]);
  return count;
}

/** Parses JSON that has one meaning everywhere, so that what a reviewer sees is what runs. */
export function parseJson(text: string): Json {
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch (error) {
    const position = /at position (\d+)/.exec(String(error))?.[1];
    throw new Refusal("invalid", `This is not valid JSON${position ? ` (at character ${position})` : ""}.`);
  }
  if (check(text, false) !== countKeys(value)) check(text, true);
  return value;
}
