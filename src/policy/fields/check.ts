import { isObject, type Json, type JsonObject } from "../../json/value.ts";
import { currencyOf, fitsDecimals } from "../amounts.ts";
import { formatValue, inline } from "../format.ts";
import type { Field } from "../types.ts";
import { judgeEmail } from "./email.ts";
import { judgePath } from "./path.ts";
import { judgeUrl } from "./url.ts";

type Cause = { rule: string; reason: string; field: string };

/** What well-typed values mean for the verdict, gathered in the same pass that checks their types. */
export interface Findings {
  /** Whether an undeclared member is a fault, as it is in arguments and is not in facts. */
  closed: boolean;
  /** The top-level member being checked, which after a fault is the one at fault. */
  field: string;
  denial: Cause | undefined;
  asks: Cause[];
  /** Whether the call carries money, a plain number or a destination that the policy bounds. */
  boundedMoney: boolean;
  boundedNumber: boolean;
  listedDestination: boolean;
}

export function newFindings(closed: boolean): Findings {
  return {
    closed,
    field: "",
    denial: undefined,
    asks: [],
    boundedMoney: false,
    boundedNumber: false,
    listedDestination: false,
  };
}

/** Checks an object's members and gives the first fault. Faults quote `shown`, never `value`. */
export function checkMembers(
  fields: ReadonlyMap<string, Field>,
  value: JsonObject,
  shown: Json | undefined,
  findings: Findings,
  owner?: Field,
): string | undefined {
  const twin = isObject(shown) ? shown : {};
  if (findings.closed) {
    for (const name in value) {
      if (fields.has(name)) continue;
      const shownName = Object.hasOwn(twin, name) ? inline(name) : "(masked)";
      if (!owner) findings.field = shownName;
      const known = [...fields.keys()].join(", ") || "none";
      return `${shownName} is not ${owner ? `a member of ${owner.label}` : "an argument of this tool"} (it takes: ${known})`;
    }
  }
  for (const [name, field] of fields) {
    if (!owner) findings.field = name;
    const member = Object.hasOwn(value, name) ? value[name] : undefined;
    // Models in strict mode send null for an optional argument that they leave out.
    if (field.optional && (member === undefined || member === null)) continue;
    const fault =
      member === undefined ? `${field.label} is missing` : checkValue(field, member, twin[name], findings);
    if (fault) return fault;
  }
  return undefined;
}

export function checkValue(
  field: Field,
  value: Json,
  shown: Json | undefined,
  findings: Findings,
): string | undefined {
  if (field.type === "object") {
    if (!isObject(value)) return `${field.label} must be an object`;
    return field.fields && checkMembers(field.fields, value, shown, findings, field);
  }
  if (field.type === "list") return checkList(field, value, shown, findings);
  const fault = checkScalar(field, value, shown, findings);
  return fault && `${field.label} ${fault}`;
}

function checkList(
  field: Field,
  value: Json,
  shown: Json | undefined,
  findings: Findings,
): string | undefined {
  if (!Array.isArray(value)) return `${field.label} must be a list`;
  if (value.length > (field.maxItems ?? Infinity))
    return `${field.label} must have at most ${field.maxItems} items`;
  if (!field.items) return undefined;
  for (const [index, item] of value.entries()) {
    if (item === null && field.items.optional) continue;
    const fault = checkValue(field.items, item, Array.isArray(shown) ? shown[index] : undefined, findings);
    if (fault) return fault.replace(`${field.label}[]`, () => `${field.label}[${index}]`);
  }
  return undefined;
}

function checkScalar(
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
  } else if (askAbove !== undefined && value > 0) {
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
    const reason = `${field.label} leads to ${where}, which is not allowed (allowed: ${inline(allowed.join(", ")) || "none"})`;
    findings.denial ??= { rule: `${field.label}.${option}`, reason, field: findings.field };
  } else if (field.hosts && findings.closed) {
    // A listed address among the facts says nothing of where the arguments lead.
    findings.listedDestination = true;
  }
  return undefined;
}
