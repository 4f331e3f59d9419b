import { parseJson } from "../json/parse.ts";
import type { Json } from "../json/value.ts";
import { currencyOf, parseAmount } from "./amounts.ts";
import { checkValue } from "./fields/check.ts";
import { newFindings } from "./fields/findings.ts";
import type { EditedValue, Field } from "./types.ts";

const BOOLEANS = new Map([
  ["true", true],
  ["yes", true],
  ["false", false],
  ["no", false],
]);

/** Reads what a person typed for an argument. A value of null means that the argument is removed. */
export function parseEdited(field: Field, text: string): EditedValue {
  if (text.trim() === "") return field.optional ? { ok: true, value: null } : refuse(field, "needs a value");
  if (text.includes("\0") || !text.isWellFormed()) return refuse(field, "holds a NUL or a lone surrogate");
  const read = readTyped(field, text);
  if (!read.ok) return read;
  // Only the type is checked here: thresholds and destinations are judged with the whole call.
  const error = checkValue(field, read.value, read.value, newFindings(true));
  return error === undefined ? read : { ok: false, error };
}

function readTyped(field: Field, text: string): EditedValue {
  const typed = text.trim();
  switch (field.type) {
    case "string":
      return { ok: true, value: text };
    case "email":
    case "url":
    case "path":
      return { ok: true, value: typed };
    case "boolean":
      return { ok: true, value: BOOLEANS.get(typed.toLowerCase()) ?? typed };
    case "enum":
      return { ok: true, value: chooseValue(field.values ?? [], typed) };
    case "list":
    case "object":
      return readJson(field, typed);
    default:
      return readNumber(field, typed);
  }
}

function chooseValue(values: readonly (string | number)[], typed: string): Json {
  const fold = (value: string | number): string => String(value).normalize().toLowerCase();
  const alike = values.filter((value) => fold(value) === fold(typed));
  return (alike.length === 1 ? alike[0] : alike.find((value) => String(value) === typed)) ?? typed;
}

function readNumber(field: Field, typed: string): EditedValue {
  const digits = field.currency ? withoutCurrency(typed, field.currency) : typed;
  if (field.currency && /\p{Sc}|\b[A-Z]{3}\b/u.test(digits))
    return refuse(field, `must be in ${field.currency}`);
  // "1.200" is 1,200 in much of the world, and a field with no third decimal cannot mean it otherwise.
  const hasThirdDecimal = field.currency ? currencyOf(field.currency).decimals >= 3 : field.type === "number";
  if (!hasThirdDecimal && /^[-+]?[1-9]\d{0,2}\.\d{3}$/.test(digits)) {
    return refuse(field, "is ambiguous: it has no third decimal, and thousands are grouped with a comma");
  }
  const amount = parseAmount(digits);
  return typeof amount === "number" ? { ok: true, value: amount } : refuse(field, amount.error);
}

function withoutCurrency(typed: string, code: string): string {
  for (const mark of [code, code.toLowerCase(), currencyOf(code).symbol]) {
    if (typed.startsWith(mark)) return typed.slice(mark.length).trim();
    if (typed.endsWith(mark)) return typed.slice(0, -mark.length).trim();
  }
  return typed;
}

function readJson(field: Field, typed: string): EditedValue {
  try {
    return { ok: true, value: parseJson(typed) };
  } catch (error) {
    const example = field.type === "list" ? '["a", "b"]' : '{"name": "a"}';
    return refuse(
      field,
      `must be JSON with straight quotes, such as ${example}. ${(error as Error).message}`,
    );
  }
}

function refuse(field: Field, cause: string): EditedValue {
  return { ok: false, error: `${field.label} ${cause}` };
}
