import type { Place } from "../file/place.ts";
import { formatValue, inline } from "../format.ts";
import { compileExpression, type Expression, Failure, type Scope } from "./expression.ts";
import type { Declared } from "./references.ts";

/** Never throws. Inserted values are not read again, so braces in them stay text. */
export type Template = (scope: Scope) => string;

/** Splits text into its fixed parts and its `{...}` inserts. `{{` and `}}` stand for braces. */
export function splitTemplate(source: string, tool: Declared, place: Place): (string | Expression)[] {
  return source.split(/(\{\{|\}\}|\{[^{}]*\}|[{}])/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part === "{{" || part === "}}") return part.slice(1);
    if (part.length > 1) return compileExpression(part.slice(1, -1).trim(), tool, place);
    place.fail(`a ${part} has no partner`, `write ${part}${part} for the brace itself`);
    return part;
  });
}

export function compileTemplate(source: string, tool: Declared, place: Place): Template {
  const parts = splitTemplate(source.trim(), tool, place).filter((part) => part !== "");
  if (parts.some((part) => typeof part !== "string" && part.variables.has("now"))) {
    place.fail("now cannot be inserted into text, which is written again each time a card is drawn");
  }
  return (scope) => {
    let text = "";
    for (const part of parts) text += typeof part === "string" ? part : insert(part, scope);
    return text;
  };
}

function insert(expression: Expression, scope: Scope): string {
  const value = expression.run(scope);
  if (value instanceof Failure) return formatValue(undefined, undefined);
  if (typeof value === "string" || typeof value === "number")
    return inline(formatValue(expression.field, value));
  try {
    return inline(JSON.stringify(value, (_key, member) => plain(member)));
  } catch {
    return "(cannot be shown)";
  }
}

function plain(value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  return typeof value === "bigint" ? Number(value) : value;
}
