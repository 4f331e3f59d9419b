import { posix } from "node:path";
import { MILLION, toUnits } from "./amounts.ts";
import { type Expression, Failure, type Scope } from "./cel/expression.ts";
import { recipientsOf } from "./fields/email.ts";
import type { Field, Limit, LimitUse, Verdict } from "./types.ts";

/** One call's amount stays within a 64-bit count of millionths. */
const LARGEST_SUM = 9_000_000_000_000n * MILLION;

/** What the call would add to the limit, or the denial when that cannot be known. */
export function measureLimit(limit: Limit, scope: Scope, shown: Scope): LimitUse | Verdict {
  const amount = limit.sum ? millionths(limit.sum, scope) : MILLION;
  if (amount instanceof Failure) return unchecked(limit, amount);
  if (amount < 0n || amount > LARGEST_SUM) {
    const reason = `${limit.name}: ${limit.sum?.source} is ${amount < 0n ? "negative" : "too large to count"}`;
    return { effect: "deny", code: "limit", rule: limit.name, reason, field: limit.field };
  }
  const per = keyOf(limit.per, scope);
  if (per instanceof Failure) return unchecked(limit, per);
  const askAbove = threshold(limit.askAbove, scope);
  if (askAbove instanceof Failure) return unchecked(limit, askAbove);
  const denyAbove = threshold(limit.denyAbove, scope);
  if (denyAbove instanceof Failure) return unchecked(limit, denyAbove);

  const holdsSecret =
    shown !== scope &&
    (threshold(limit.sum ?? MILLION, shown) !== amount ||
      threshold(limit.askAbove, shown) !== askAbove ||
      threshold(limit.denyAbove, shown) !== denyAbove);
  const { name, window, review, field } = limit;
  return {
    name,
    per,
    window,
    amount,
    askAbove,
    denyAbove,
    review,
    field,
    format: holdsSecret ? masked : limit.format,
  };
}

function masked(): string {
  return "a masked amount";
}

function unchecked(limit: Limit, failure: Failure): Verdict {
  const reason = `the limit "${limit.name}" could not be checked: ${failure.cause}`;
  return { effect: "deny", code: "rule_error", rule: limit.name, reason };
}

function threshold(bound: Limit["askAbove"], scope: Scope): bigint | null | Failure {
  return bound === null || typeof bound === "bigint" ? bound : millionths(bound, scope);
}

function millionths(expression: Expression, scope: Scope): bigint | Failure {
  const value = expression.run(scope);
  if (typeof value === "number" && Number.isFinite(value)) return toUnits(value, 6);
  if (typeof value === "bigint") return value * MILLION;
  return value instanceof Failure ? value : new Failure(`${expression.source} is not a number`);
}

function keyOf(per: Limit["per"], scope: Scope): string | Failure {
  const parts: string[] = [];
  for (const expression of per) {
    const part = keyPart(expression, scope);
    if (part instanceof Failure) return part;
    parts.push(part);
  }
  return parts.length > 1 ? JSON.stringify(parts) : (parts[0] ?? "");
}

function keyPart({ run, field, source }: Expression, scope: Scope): string | Failure {
  const value = run(scope);
  if (value instanceof Failure) return value;
  if (isKey(value)) return oneSpelling(field, String(value));
  if (Array.isArray(value) && value.length > 0 && value.every(isKey)) {
    const items = value.map((item) => oneSpelling(field?.items, String(item)));
    return JSON.stringify(field?.items?.type === "email" ? [...new Set(items)].sort() : items);
  }
  return new Failure(`${source} is empty, or is not text or a number`);
}

/** A display name, a change of case or a `./` must not start a new total for the same destination. */
function oneSpelling(field: Field | undefined, value: string): string {
  if (field?.type === "email") return recipientsOf(value);
  if (field?.type === "path") return posix.resolve(field.within?.[0] ?? "/", value);
  return field?.type === "url" ? new URL(value).href.replace(/#.*/s, "") : value;
}

function isKey(value: unknown): boolean {
  return typeof value === "string" ? value !== "" : ["number", "bigint", "boolean"].includes(typeof value);
}
