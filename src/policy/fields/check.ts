import { isObject, type Json, type JsonObject } from "../../json/value.ts";
import { inline } from "../format.ts";
import type { Field } from "../types.ts";
import type { Findings } from "./findings.ts";
import { checkScalar } from "./scalar.ts";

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
