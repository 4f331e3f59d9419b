import { parseJson } from "../json/parse.ts";
import type { Json } from "../json/value.ts";

/** As strict as the service, and also refuses a decimal that would lose digits on its way to the tool. */
export function parseExactly(text: string): Json {
  const value = parseJson(text);
  for (const [literal] of withoutStrings(text).matchAll(/\d[\d.eE+-]*/g)) {
    if (significantDigits(literal) !== significantDigits(String(Number(literal)))) {
      throw new Error(
        "The JSON has a number with more digits than can be kept exactly; send it as a string.",
      );
    }
  }
  return value;
}

/** The members of the outermost object of valid JSON, repeats included. */
export function countMembers(text: string): number {
  let count = 0;
  let depth = 0;
  for (const char of withoutStrings(text)) {
    if (char === "{") depth++;
    else if (char === "}") depth--;
    else if (char === ":" && depth === 1) count++;
  }
  return count;
}

function withoutStrings(json: string): string {
  return json.replace(/\\./g, "").replace(/"[^"]*"/g, "");
}

function significantDigits(literal: string): string {
  const digits = literal.replace(/e.*|\./gi, "");
  return /[1-9](?:\d*[1-9])?/.exec(digits)?.[0] ?? "";
}
