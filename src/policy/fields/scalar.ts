import type { Json } from "../../json/value.ts";
import { currencyOf, fitsDecimals } from "../amounts.ts";
import { formatValue, inline } from "../format.ts";
import type { Field } from "../types.ts";
import { judgeEmail } from "./email.ts";
import type { Findings } from "./findings.ts";
import { judgePath } from "./path.ts";
import { judgeUrl } from "./url.ts";

/** Gives a fault without its subject: "must be text". */
export function checkScalar(
  field: Field,
  value: Json,
  shown: Json | undefined,
  findings: Findings,
): string | undefined {
  switch (field.type) {
    case "boolean":
      return typeof value === "boolean" ? undefined : "must be true or false";
    case "enum":
      return field.values?.some((known) => known === value)
        ? undefined
        : `must be one of: ${field.values?.join(", ")}`;
    case "integer":
    case "number":
    case "money":
      if (typeof value !== "number" || !Number.isFinite(value)) {
        return typeof value === "string" ? "must be a number, not text" : "must be a number";
      }
      return numberFault(field, value) ?? judgeThresholds(field, value, shown, findings);
    default:
      if (typeof value !== "string") return "must be text";
      return textFault(field, value) ?? judgeDestination(field, value, shown, findings);
  }
}

function numberFault(field: Field, value: number): string | undefined {
  if (field.type === "integer" && !Number.isSafeInteger(value)) return "must be a whole number below 2^53";
  if (field.currency) {
    if (value <= 0 && field.min === undefined) return "must be more than zero";
    const { decimals } = currencyOf(field.currency);
    if (value * 10 ** decimals >= 1e15) return "is too large to count exactly";
    if (!fitsDecimals(value, decimals)) return `must have at most ${decimals} decimals in ${field.currency}`;
  }
  if (value < (field.min ?? -Infinity)) return `must be at least ${formatValue(field, field.min)}`;
  return value > (field.max ?? Infinity) ? `must be at most ${formatValue(field, field.max)}` : undefined;
}

function textFault({ maxLength, pattern }: Field, value: string): string | undefined {
  if (maxLength !== undefined && value.length > maxLength && [...value].length > maxLength) {
    return `must be at most ${maxLength} characters`;
  }
  return pattern && !pattern.matches(value) ? `must match ${pattern.pattern()}` : undefined;
}

function judgeThresholds(
  field: Field,
  value: number,
  shown: Json | undefined,
  findings: Findings,
): undefined {
  const { label, askAbove, denyAbove } = field;
  if (denyAbove !== undefined && value > denyAbove) {
    const reason = `${label} is ${formatValue(field, shown)}, over the limit of ${formatValue(field, denyAbove)}`;
    findings.denial ??= { rule: `${label}.deny_above`, reason, field: findings.field };
  } else if (askAbove !== undefined && value > askAbove) {
    const rule = `${label}.ask_above`;
    if (findings.asks.some((ask) => ask.rule === rule)) return;
    const reason = `${label} is ${formatValue(field, shown)}, and more than ${formatValue(field, askAbove)} needs a review`;
    findings.asks.push({ rule, reason, field: findings.field });
  } else if (askAbove === undefined) {
    findings.openMoney ||= findings.closed && field.currency !== undefined && value > 0;
  } else if (value > 0) {
    findings[field.currency ? "boundedMoney" : "boundedNumber"] = true;
  }
}

const DESTINATIONS = {
  email: { judge: judgeEmail, option: "allowed_domains" },
  url: { judge: judgeUrl, option: "allowed_hosts" },
  path: { judge: judgePath, option: "within" },
};

function judgeDestination(
  field: Field,
  value: string,
  shown: Json | undefined,
  findings: Findings,
): string | undefined {
  if (field.type !== "email" && field.type !== "url" && field.type !== "path") return undefined;
  const { judge, option } = DESTINATIONS[field.type];
  const judgement = judge(field, value);
  if (judgement && "invalid" in judgement) return judgement.invalid;
  if (judgement) {
    const where = shown === value ? inline(judgement.outside) : "a masked destination";
    const allowed = [
      ...(field.schemes ?? []).map((scheme) => `${scheme}://`),
      ...(field.within ?? field.hosts ?? []),
    ];
    const reason = `The destination in "${field.label}" is ${where}, which is not allowed (allowed: ${inline(allowed.join(", ")) || "none"})`;
    findings.denial ??= { rule: `${field.label}.${option}`, reason, field: findings.field };
  } else if (field.type !== "path" && findings.closed) {
    // A listed address among the facts says nothing of where the arguments lead.
    findings[field.hosts ? "listedDestination" : "openDestination"] = true;
  }
  return undefined;
}
