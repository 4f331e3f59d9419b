import { LIMITS } from "../api/limits.ts";
import { Refusal } from "../errors.ts";
import type { Json } from "./value.ts";

const [QUOTE, BACKSLASH, COMMA] = [0x22, 0x5c, 0x2c];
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

/** One pass over valid JSON for what `JSON.parse` lets through but other readers would take differently. */
function check(text: string): void {
  const hasEscapes = text.includes("\\");
  const outer: (Set<string> | undefined)[] = [];
  /** The keys so far of the object being read; undefined in a list. */
  let keys: Set<string> | undefined;
  let keyIsNext = false;
  for (let at = 0; at < text.length; at += 1) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) {
      const end = endOfString(text, at);
      const value = hasEscapes ? unescaped(text.slice(at, end + 1), at) : undefined;
      if (keys && keyIsNext) {
        const key = value ?? text.slice(at + 1, end);
        if (key === "__proto__") throw refusal("has the key __proto__", at);
        if (keys.size === keys.add(key).size) throw refusal("has a duplicate key", at);
        keyIsNext = false;
      }
      at = end;
    } else if (char === COMMA) {
      keyIsNext = true;
    } else if (char === OPEN_OBJECT || char === OPEN_LIST) {
      if (outer.push(keys) > LIMITS.depth) throw refusal(`is nested more than ${LIMITS.depth} deep`, at);
      keys = char === OPEN_OBJECT ? new Set() : undefined;
      keyIsNext = true;
    } else if (char === CLOSE_OBJECT || char === CLOSE_LIST) {
      keys = outer.pop();
    } else if (char >= 0x30 && char <= 0x39) {
      at = checkNumber(text, at);
    }
  }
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
  check(text);
  return value;
}
