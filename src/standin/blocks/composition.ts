import { z } from "zod";

/** A string whose length, in characters rather than UTF-16 units, is within the bounds. */
export function chars(max: number, min = 1): z.ZodString {
  return z
    .string()
    .refine((text) => [...text].length >= min, `must be more than ${min - 1} characters`)
    .refine((text) => [...text].length <= max, `must be less than ${max + 1} characters`);
}

export function list<T extends z.ZodType>(item: T, max: number, min = 1): z.ZodArray<T> {
  return z
    .array(item)
    .min(min, `must provide at least ${min} items`)
    .max(max, `no more than ${max} items allowed`);
}

type PlainText = z.ZodObject<
  { type: z.ZodLiteral<"plain_text">; text: z.ZodString; emoji: z.ZodOptional<z.ZodBoolean> },
  z.core.$strict
>;
type Mrkdwn = z.ZodObject<
  { type: z.ZodLiteral<"mrkdwn">; text: z.ZodString; verbatim: z.ZodOptional<z.ZodBoolean> },
  z.core.$strict
>;
export type TextObject = z.infer<PlainText | Mrkdwn>;

export function plainText(max: number): PlainText {
  return z.strictObject({ type: z.literal("plain_text"), text: chars(max), emoji: z.boolean().optional() });
}

function mrkdwn(max: number): Mrkdwn {
  return z.strictObject({ type: z.literal("mrkdwn"), text: chars(max), verbatim: z.boolean().optional() });
}

export function anyText(max: number): z.ZodDiscriminatedUnion<[PlainText, Mrkdwn]> {
  return z.discriminatedUnion("type", [plainText(max), mrkdwn(max)]);
}

export const confirm = z.strictObject({
  title: plainText(100),
  text: anyText(300),
  confirm: plainText(30),
  deny: plainText(30),
  style: z.enum(["primary", "danger"]).optional(),
});

/** An option of a radio group or of checkboxes, where mrkdwn is allowed. */
export const option = z.strictObject({
  text: anyText(75),
  value: chars(150),
  description: anyText(75).optional(),
});
export type Option = z.infer<typeof option>;

export const menuOption = option.extend({ text: plainText(75), description: plainText(75).optional() });

/** Reports each value that has been seen before, at the path that `pathOf` gives for its index. */
export function requireUnique(
  context: z.RefinementCtx,
  values: (string | undefined)[],
  pathOf: (index: number) => (string | number)[],
): void {
  const seen = new Set<string>();
  values.forEach((value, index) => {
    if (value === undefined) return;
    if (seen.has(value)) report(context, `"${value}" already exists`, pathOf(index));
    seen.add(value);
  });
}

export function report(context: z.RefinementCtx, message: string, path: (string | number)[]): void {
  context.addIssue({ code: "custom", message, path });
}
