import type { Json } from "../json/value.ts";
import { currencyOf } from "./amounts.ts";
import type { Field } from "./types.ts";

const LONGEST_INSERT = 200;

/** A value in full, written by its type. */
export function formatValue(field: Field | undefined, value: Json | undefined): string {
  if (value === undefined) return "(none)";
  if (typeof value === "string") return value;
  if (typeof value === "number" && field?.currency) return currencyOf(field.currency).format(value);
  return JSON.stringify(value);
}

/** Fits an agent's text into a sentence: one line, of bounded length, and marked where it is cut. */
export function inline(text: string): string {
  const cut = text.length > LONGEST_INSERT ? `${text.slice(0, LONGEST_INSERT)}…` : text;
  // A cut here, or by a rule's own `substring`, can halve a character.
  return cut.toWellFormed().replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, " ");
}
