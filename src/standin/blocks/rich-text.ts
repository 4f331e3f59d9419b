import { z } from "zod";

const on = z.boolean().optional();
const style = z.strictObject({ bold: on, italic: on, strike: on, code: on }).optional();
const filled = z.string().min(1, "must be more than 0 characters");
const NOT_EMPTY = "must provide at least 1 items";

const text = z.strictObject({ type: z.literal("text"), text: filled, style });
const link = z.strictObject({
  type: z.literal("link"),
  url: filled,
  text: filled.optional(),
  unsafe: on,
  style,
});

const leaf = z.discriminatedUnion("type", [
  text,
  link,
  z.strictObject({ type: z.literal("user"), user_id: filled, style }),
  z.strictObject({ type: z.literal("usergroup"), usergroup_id: filled, style }),
  z.strictObject({ type: z.literal("channel"), channel_id: filled, style }),
  z.strictObject({ type: z.literal("emoji"), name: filled, unicode: filled.optional(), style }),
  z.strictObject({ type: z.literal("broadcast"), range: z.enum(["here", "channel", "everyone"]), style }),
  z.strictObject({
    type: z.literal("date"),
    timestamp: z.int(),
    format: filled,
    url: filled.optional(),
    fallback: filled.optional(),
    style,
  }),
]);
export type Leaf = z.infer<typeof leaf>;

const leaves = z.array(leaf).min(1, NOT_EMPTY);
const border = z.literal([0, 1]).optional();
const section = z.strictObject({ type: z.literal("rich_text_section"), elements: leaves });

const part = z.discriminatedUnion("type", [
  section,
  z.strictObject({ type: z.literal("rich_text_quote"), elements: leaves, border }),
  z.strictObject({
    type: z.literal("rich_text_preformatted"),
    elements: z.array(z.discriminatedUnion("type", [text, link])).min(1, NOT_EMPTY),
    border,
  }),
  z.strictObject({
    type: z.literal("rich_text_list"),
    style: z.enum(["bullet", "ordered"]),
    elements: z.array(section).min(1, NOT_EMPTY),
    indent: z.int().min(0).max(8).optional(),
    offset: z.int().min(0).optional(),
    border,
  }),
]);
export type RichTextPart = z.infer<typeof part>;

export const richTextParts = z.array(part).min(1, NOT_EMPTY);
