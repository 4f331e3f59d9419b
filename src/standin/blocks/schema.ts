import { z } from "zod";
import { anyText, chars, list, plainText, report, requireUnique } from "./composition.ts";
import { actionElement, type Element, image, inputElement } from "./elements.ts";
import { richTextParts } from "./rich-text.ts";

const blockId = { block_id: chars(255).optional() };

const block = z.discriminatedUnion("type", [
  z
    .strictObject({
      type: z.literal("section"),
      ...blockId,
      text: anyText(3000).optional(),
      fields: list(anyText(2000), 10).optional(),
      accessory: z.discriminatedUnion("type", [actionElement, image]).optional(),
      expand: z.boolean().optional(),
    })
    .refine((section) => section.text || section.fields, "must define either `text` or `fields`"),
  z.strictObject({ type: z.literal("header"), ...blockId, text: plainText(150) }),
  z.strictObject({ type: z.literal("divider"), ...blockId }),
  z.strictObject({
    type: z.literal("context"),
    ...blockId,
    elements: list(z.discriminatedUnion("type", [anyText(3000), image]), 10),
  }),
  z
    .strictObject({ type: z.literal("actions"), ...blockId, elements: list(actionElement, 25) })
    .superRefine(({ elements }, context) => {
      const ids = elements.map((element) => element.action_id);
      requireUnique(context, ids, (index) => ["elements", index, "action_id"]);
    }),
  z.strictObject({
    type: z.literal("input"),
    ...blockId,
    label: plainText(2000),
    hint: plainText(2000).optional(),
    optional: z.boolean().optional(),
    dispatch_action: z.boolean().optional(),
    element: inputElement,
  }),
  z.strictObject({ type: z.literal("rich_text"), ...blockId, elements: richTextParts }),
  image.extend({ ...blockId, title: plainText(2000).optional() }),
]);
export type Block = z.infer<typeof block>;

/** A block's interactive elements. */
export function elementsOf(holder: Block): Element[] {
  if (holder.type === "actions") return holder.elements;
  if (holder.type === "input") return [holder.element];
  if (holder.type === "section" && holder.accessory && holder.accessory.type !== "image") {
    return [holder.accessory];
  }
  return [];
}

const MODAL_ONLY = new Set(["number_input", "email_text_input", "url_text_input"]);

function blocksOf(surface: "message" | "modal" | "home"): z.ZodArray<typeof block> {
  return list(block, surface === "message" ? 50 : 100, 0).superRefine((blocks, context) => {
    const ids = blocks.map((entry) => entry.block_id);
    requireUnique(context, ids, (index) => [index, "block_id"]);
    let focused = 0;
    blocks.forEach((entry, index) => {
      for (const element of elementsOf(entry)) {
        if (surface !== "modal" && MODAL_ONLY.has(element.type)) {
          report(context, `${element.type} is only allowed in a modal`, [index, "element"]);
        }
        if ("focus_on_load" in element && element.focus_on_load && ++focused > 1) {
          report(context, "only one element can have focus_on_load", [index]);
        }
      }
    });
  });
}

export const messageBlocks = blocksOf("message");

const anyView = {
  private_metadata: chars(3000, 0).optional(),
  callback_id: chars(255, 0).optional(),
};

export const view = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("home"), ...anyView, blocks: blocksOf("home") }),
  z
    .strictObject({
      type: z.literal("modal"),
      ...anyView,
      blocks: blocksOf("modal"),
      title: plainText(24),
      submit: plainText(24).optional(),
      close: plainText(24).optional(),
      notify_on_close: z.boolean().optional(),
    })
    .refine(
      (modal) => modal.submit || !modal.blocks.some(({ type }) => type === "input"),
      "must define `submit` to use an input block",
    ),
]);
export type ViewInput = z.infer<typeof view>;
