import { MILLION, toUnits } from "./amounts.ts";
import { type Expression, Failure, type Scope } from "./cel/expression.ts";
import { recipientsOf } from "./fields/email.ts";
import type { Limit, LimitUse, Verdict } from "./types.ts";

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
  const per = limit.per ? keyOf(limit.per, scope) : "";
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

function keyOf(expression: Expression, scope: Scope): string | Failure {
  const value = expression.run(scope);
  if (value instanceof Failure) return value;
  // A display name or a change of case must not start a new total for the same recipient.
  if (isKey(value)) return expression.field?.type === "email" ? recipientsOf(String(value)) : String(value);
  if (Array.isArray(value) && value.length > 0 && value.every(isKey))
    return JSON.stringify(value.map(String));
  return new Failure(`${expression.source} is empty, or is not text or a number`);
}

function isKey(value: unknown): boolean {
  return typeof value === "string" ? value !== "" : ["number", "bigint", "boolean"].includes(typeof value);
}
