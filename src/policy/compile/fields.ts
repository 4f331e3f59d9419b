import { posix } from "node:path";
import { patternAt } from "../cel/references.ts";
import type { Place } from "../file/place.ts";
import type { FieldFile } from "../file/tool-schema.ts";
import { nearMatches } from "../near.ts";
import type { Field } from "../types.ts";

const COMMON_OPTIONS = ["type", "optional", "editable", "exempt"];
const NUMBER_OPTIONS = ["min", "max", "ask_above", "deny_above"];
const TEXT_OPTIONS = ["max_length", "pattern"];
const OPTIONS: Record<Field["type"], string[]> = {
  string: TEXT_OPTIONS,
  integer: NUMBER_OPTIONS,
  number: NUMBER_OPTIONS,
  money: [...NUMBER_OPTIONS, "currency"],
  boolean: [],
  enum: ["values"],
  email: [...TEXT_OPTIONS, "allowed_domains"],
  url: [...TEXT_OPTIONS, "allowed_hosts", "allowed_domains", "allowed_schemes"],
  path: [...TEXT_OPTIONS, "within"],
  list: ["items", "max_items"],
  object: ["fields"],
};
const REQUIRED: Partial<Record<Field["type"], keyof FieldFile>> = { money: "currency", enum: "values" };

let currencyCodes: Set<string> | undefined;

/** `prefix` starts each label: empty for arguments, whose top level alone can be editable or exempt. */
export function compileFields(
  files: Record<string, FieldFile>,
  prefix: string,
  place: Place,
): Map<string, Field> {
  const fields = new Map<string, Field>();
  for (const [name, file] of Object.entries(files)) {
    if (prefix === "facts." && name.includes(".")) {
      place.at(name).fail(`${name} is not one name`, "nest it: { type: object, fields: { ... } }");
    }
    fields.set(name, compileField(file, prefix + name, prefix === "", place.at(name)));
  }
  return fields;
}

function compileField(file: FieldFile, label: string, isArgument: boolean, place: Place): Field {
  checkOptions(file, label, isArgument, place);
  const hostsKey = file.allowed_hosts ? "allowed_hosts" : "allowed_domains";
  const schemes = file.allowed_schemes?.map((scheme) => scheme.toLowerCase().replace(/:(?:\/\/)?$/, ""));
  return {
    type: file.type,
    label,
    optional: file.optional ?? false,
    editable: file.editable ?? false,
    values: file.values,
    currency: file.currency && currencyCode(file.currency, place.at("currency")),
    askAbove: file.ask_above,
    denyAbove: file.deny_above,
    min: file.min,
    max: file.max,
    maxLength: file.max_length,
    maxItems: file.max_items,
    pattern: file.pattern === undefined ? undefined : patternAt(file.pattern, place.at("pattern")),
    items: file.items && compileField(file.items, `${label}[]`, false, place.at("items")),
    fields: file.fields && compileFields(file.fields, `${label}.`, place.at("fields")),
    hosts: file[hostsKey]?.map((entry, index) =>
      hostEntry(entry, file.type === "url", place.at(hostsKey, index)),
    ),
    schemes: file.type === "url" ? (schemes ?? ["https"]) : undefined,
    within:
      file.within === undefined
        ? undefined
        : [file.within].flat().map((root) => directory(root, place.at("within"))),
  };
}

function checkOptions(file: FieldFile, label: string, isArgument: boolean, place: Place): void {
  const own = OPTIONS[file.type];
  for (const option of Object.keys(file)) {
    if (!COMMON_OPTIONS.includes(option) && !own.includes(option)) {
      const advice =
        file.type === "list"
          ? "put it under items"
          : own.length > 0
            ? `it takes ${own.join(", ")}`
            : undefined;
      place.at(option).fail(`${option} does not apply to ${label}, of type ${file.type}`, advice);
    }
  }
  const required = REQUIRED[file.type];
  if (required && file[required] === undefined)
    place.fail(`${label} is of type ${file.type} and needs ${required}`);
  if (!isArgument && (file.editable || file.exempt))
    place.fail("only a top-level argument can be editable or exempt");
  if (file.allowed_hosts && file.allowed_domains)
    place.fail(`${label} has both allowed_hosts and allowed_domains`, "keep one");
  if ((file.min ?? -Infinity) > (file.max ?? Infinity))
    place.at("min").fail(`${label} has a min above its max`);
  if (file.type === "money" && (file.min ?? 0) < 0)
    place.at("min").fail("money is never negative", "use type: number");
  if ((file.ask_above ?? 0) > (file.deny_above ?? Infinity)) {
    place.at("ask_above").fail(`${label} has an ask_above over its deny_above, so nobody would be asked`);
  }
}

function currencyCode(written: string, place: Place): string {
  currencyCodes ??= new Set(Intl.supportedValuesOf("currency"));
  const code = written.toUpperCase();
  if (currencyCodes.has(code)) return code;
  const near = nearMatches(code, currencyCodes);
  place.fail(`${written} is not a currency`, `use an ISO 4217 code, such as ${near.join(" or ") || "USD"}`);
  return "USD";
}

function hostEntry(written: string, takesPort: boolean, place: Place): string {
  const [, wildcard = "", host = "", port = ""] =
    /^(\*\.)?([^\s/\\@:*?#,]+|\[[\da-f:.]+\])(:\d+)?$/i.exec(written) ?? [];
  if (!URL.canParse(`https://${host}`) || host.startsWith(".") || (port && !takesPort)) {
    place.fail(`${written} is not a bare domain`, 'write acme.com, or "*.acme.com" for its subdomains');
    return written;
  }
  return wildcard + new URL(`https://${host}`).hostname + port;
}

function directory(written: string, place: Place): string {
  if (!posix.isAbsolute(written)) place.fail(`${written} is not an absolute path`, "start it with /");
  return posix.resolve("/", written);
}

/** The fields that hold a single value, at any depth. */
export function leavesOf(fields: ReadonlyMap<string, Field> | null | undefined): Field[] {
  const leaves = (field: Field): Field[] => {
    if (field.items) return leaves(field.items);
    return field.fields ? leavesOf(field.fields) : [field];
  };
  return [...(fields?.values() ?? [])].flatMap(leaves);
}
