import { z } from "zod";
import { parseAmount } from "../amounts.ts";

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const LONGEST_DURATION_MS = 36_500 * 86_400_000;
const DURATION = "must be a duration such as 500ms, 30s, 10m, 1h or 2d";

/** A closed set of keys. An unknown key's message is the known ones, from which a suggestion is made. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? Object.keys(shape).join(" ") : undefined),
  });
}

export const text = z.string().min(1, "must not be empty");

export const name = z
  .string()
  .refine(
    (input) => /^(?!\s)[^\p{Cc}\p{Bidi_Control}]{1,128}(?<!\s)$/u.test(input),
    "must be 1 to 128 visible characters",
  );

export function named<Value extends z.ZodType>(value: Value): z.ZodRecord<typeof name, Value> {
  return z.record(name, value);
}

export const amount = z.union([z.number(), z.string()], "must be a number").transform((input, context) => {
  const parsed = typeof input === "number" ? input : parseAmount(input);
  if (typeof parsed === "number") return parsed;
  context.issues.push({ code: "custom", message: parsed.error, input });
  return z.NEVER;
});

export const notNegative = amount.refine((value) => value >= 0, "must not be negative");
export const whole = notNegative.refine(Number.isSafeInteger, "must be a whole number");
export const count = whole.refine((value) => value !== 0, "must be at least 1");

export const duration = z
  .union([z.string(), z.number()], DURATION)
  .transform(String)
  .refine((input) => /^(?:\d+(?:\.\d+)? ?(?:ms|s|m|h|d) ?)+$/.test(input), DURATION)
  .transform((input) => {
    const parts = [...input.matchAll(/([\d.]+) ?(ms|s|m|h|d)/g)];
    return Math.round(parts.reduce((ms, [, size, unit = ""]) => ms + Number(size) * (UNITS[unit] ?? 0), 0));
  })
  .refine((ms) => ms >= 1 && ms <= LONGEST_DURATION_MS, "must be between 1ms and 100 years");

/** Slack's ids are upper case; names, handles and addresses match in any case. */
function foldName(input: string): string {
  return /[@#]/.test(input) ? input.toLowerCase() : input;
}

export const slackUser = z.string().regex(/^[UW][A-Z0-9_]+$/, "must be a Slack user id such as U012ABCDEF");

export const email = z
  .string()
  .regex(/^[^\s@<>]+@[^\s@<>]+$/, "must be an email address")
  .transform(foldName);

export const person = z
  .string()
  .regex(
    /^(?:[UW][A-Z0-9_]+|[^\s@<>]+@[^\s@<>]+)$/,
    "must be a Slack user id such as U012ABCDEF, or an email address",
  )
  .transform(foldName);

export const group = z
  .string()
  .regex(/^(?:S[A-Z0-9_]+|@[^\s@]+)$/, 'must be a Slack group id such as S012ABCDEF, or a quoted "@handle"')
  .transform(foldName);

export const channel = z
  .string()
  .regex(
    /^(?:[CGD][A-Z0-9_]+|#[^\s#]+)$/,
    'must be a Slack channel id such as C012ABCDEF, or a quoted "#name"',
  )
  .transform(foldName);

export const keyHash = z
  .string()
  .regex(
    /^sha256:[0-9a-fA-F]{64}$/,
    "must be a key's hash, sha256: and 64 hex digits, as `countersign key` prints it",
  )
  .transform((input) => input.toLowerCase());

export const httpUrl = z
  .string()
  .refine((input) => /^https?:\/\//.test(input) && URL.canParse(input), "must be an http or https URL");
