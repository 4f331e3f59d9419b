import { z } from "zod";
import { ENTITIES } from "../../guard/types.ts";
import { amount, count, duration, name, named, notNegative, section, text, whole } from "./scalars.ts";

export const entities = z.array(z.enum(ENTITIES));
export const effect = z.enum(["allow", "ask", "deny"]);

const fieldOptions = {
  type: z.enum([
    "string",
    "integer",
    "number",
    "boolean",
    "enum",
    "money",
    "email",
    "url",
    "path",
    "list",
    "object",
  ]),
  optional: z.boolean().optional().describe("May be left out or null."),
  editable: z.boolean().optional().describe("A reviewer may change it."),
  exempt: entities.optional().describe("What the guard lets this argument hold. It is still masked."),
  values: z
    .array(z.union([z.string(), z.number()], "must be text or a number"))
    .min(1, "must not be empty")
    .optional(),
  currency: text.optional().describe("An ISO 4217 code, such as USD."),
  ask_above: notNegative.optional().describe("A larger value needs a review."),
  deny_above: notNegative.optional().describe("A larger value is denied."),
  min: amount.optional(),
  max: amount.optional(),
  max_length: whole.optional(),
  max_items: whole.optional(),
  pattern: text.optional().describe("An RE2 pattern that the whole value must match."),
  allowed_domains: z.array(text).optional().describe("acme.com, or *.acme.com for its subdomains."),
  allowed_hosts: z.array(text).optional().describe("api.acme.com, *.acme.com or api.acme.com:8443."),
  allowed_schemes: z.array(text).optional().describe("Only https unless given."),
  within: z
    .union([text, z.array(text).min(1, "must not be empty")], "must be a directory or a list of them")
    .optional()
    .describe("The directory that a path must stay inside."),
};

export type FieldFile = z.output<z.ZodObject<typeof fieldOptions>> & {
  items?: FieldFile | undefined;
  fields?: Record<string, FieldFile> | undefined;
};

const nestedField: z.ZodType<FieldFile> = z.lazy(() => field);
const field: z.ZodType<FieldFile> = section({
  ...fieldOptions,
  items: nestedField.optional().describe("The type of a list's items."),
  fields: named(nestedField).optional().describe("The types of an object's members."),
});

const condition = z.union([text, z.boolean()], "must be a condition; quote one that starts with [ or {");

const rule = section({
  name: name.optional().describe("Its label in the audit log and in statistics."),
  deny: condition.optional(),
  ask: condition.optional(),
  allow: condition.optional(),
  reason: text.optional().describe("May insert values: {args.order_id}."),
  review: name.optional(),
});

const lookup = section({
  url: text.describe("May insert values into its path and query: {args.order_id}."),
  headers: z.record(z.string().regex(/^[\w-]+$/, "must be a header's name"), text).default({}),
  timeout: duration.refine((ms) => ms <= 30_000, "must be at most 30s").prefault("2s"),
  max_bytes: count.refine((bytes) => bytes <= 1_048_576, "must be at most 1,048,576").prefault(65_536),
});

export const toolSchema = section({
  risk: z.enum(["read", "write", "money", "external", "destructive"]).default("write"),
  summary: text.optional().describe("The card's headline. May insert values: {args.order_id}."),
  review: name.optional(),
  otherwise: effect.optional().describe("The verdict when no rule matches, in place of the risk's."),
  args: named(field)
    .optional()
    .describe("Closed: any other argument is denied. Left out, any object passes."),
  facts: named(field).optional().describe("Facts that must be present and of these types."),
  lookups: named(lookup).default({}).describe("Facts that the service fetches itself."),
  rules: z.array(rule).default([]),
});

const threshold = z.union([z.number(), text], "must be a number or an expression");

export const limitSchema = section({
  name,
  tools: z.array(name).min(1, "must name at least one tool"),
  sum: text.optional().describe("What each call adds. Left out, calls are counted."),
  per: z
    .union([text, z.array(text).min(1, "must not be empty")], "must be an expression or a list of them")
    .optional()
    .describe("Each value has a total of its own."),
  window: z.enum(["all", "hour", "day"]).default("all"),
  ask_above: threshold.optional(),
  deny_above: threshold.optional(),
  review: name.optional(),
});

export type ToolFile = z.output<typeof toolSchema>;
export type RuleFile = z.output<typeof rule>;
export type LookupFile = z.output<typeof lookup>;
export type LimitFile = z.output<typeof limitSchema>;
