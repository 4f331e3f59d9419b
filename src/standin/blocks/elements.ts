import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import {
  chars,
  confirm,
  list,
  menuOption,
  type Option,
  option,
  plainText,
  report,
  requireUnique,
} from "./composition.ts";

export const DECIMAL = /^-?(\d+(\.\d+)?|\.\d+)$/;

const actionId = { action_id: chars(255).optional() };
const confirmable = { ...actionId, confirm: confirm.optional() };
const focusable = { focus_on_load: z.boolean().optional() };
const placeholder = { placeholder: plainText(150).optional() };
const typed = {
  ...actionId,
  ...focusable,
  ...placeholder,
  initial_value: chars(3000, 0).optional(),
  dispatch_action_config: z
    .strictObject({ trigger_actions_on: list(z.enum(["on_enter_pressed", "on_character_entered"]), 2) })
    .optional(),
};

interface Choices {
  options?: Option[];
  option_groups?: { options: Option[] }[];
  initial_option?: Option;
  initial_options?: Option[];
}

export const optionsOf = (element: Choices): Option[] =>
  element.options ?? element.option_groups?.flatMap((group) => group.options) ?? [];

export const initialOptionsOf = (element: Choices): Option[] =>
  element.initial_option ? [element.initial_option] : (element.initial_options ?? []);

function checkChoices(element: Choices, context: z.RefinementCtx): void {
  if (!element.options === !element.option_groups) {
    report(context, "must provide exactly one of options and option_groups", []);
  }
  const options = optionsOf(element);
  const values = options.map(({ value }) => value);
  requireUnique(context, values, (index) => ["options", index, "value"]);
  for (const initial of initialOptionsOf(element)) {
    if (options.some((listed) => isDeepStrictEqual(listed, initial))) continue;
    const field = element.initial_option ? "initial_option" : "initial_options";
    report(context, "must exactly match one of the options", [field]);
  }
}

const menu = {
  ...confirmable,
  ...focusable,
  ...placeholder,
  options: list(menuOption, 100).optional(),
  option_groups: list(
    z.strictObject({ label: plainText(75), options: list(menuOption, 100) }),
    100,
  ).optional(),
};
const boxes = { ...confirmable, ...focusable, options: list(option, 10) };

const button = z.strictObject({
  type: z.literal("button"),
  ...confirmable,
  text: plainText(75),
  value: chars(2000).optional(),
  url: chars(3000)
    .refine((url) => URL.canParse(url), "invalid url")
    .optional(),
  style: z.enum(["primary", "danger"]).optional(),
  accessibility_label: chars(75).optional(),
});

const overflow = z
  .strictObject({
    type: z.literal("overflow"),
    ...confirmable,
    options: list(menuOption.extend({ url: chars(3000).optional() }), 5),
  })
  .superRefine(checkChoices);

const select = z
  .strictObject({ type: z.literal("static_select"), ...menu, initial_option: menuOption.optional() })
  .superRefine(checkChoices);

const multiSelect = z
  .strictObject({
    type: z.literal("multi_static_select"),
    ...menu,
    initial_options: list(menuOption, 100).optional(),
  })
  .superRefine(checkChoices);

const radios = z
  .strictObject({ type: z.literal("radio_buttons"), ...boxes, initial_option: option.optional() })
  .superRefine(checkChoices);

const checkboxes = z
  .strictObject({ type: z.literal("checkboxes"), ...boxes, initial_options: list(option, 10).optional() })
  .superRefine(checkChoices);

const textInput = z
  .strictObject({
    type: z.literal("plain_text_input"),
    ...typed,
    multiline: z.boolean().optional(),
    min_length: z.int().min(0).max(3000).optional(),
    max_length: z.int().min(1).max(3000).optional(),
  })
  .refine((input) => (input.min_length ?? 0) <= (input.max_length ?? 3000), "min_length exceeds max_length");

const decimal = z.string().regex(DECIMAL, "must be a number").optional();
const numberInput = z
  .strictObject({
    type: z.literal("number_input"),
    ...typed,
    is_decimal_allowed: z.boolean(),
    initial_value: decimal,
    min_value: decimal,
    max_value: decimal,
  })
  .superRefine((input, context) => {
    if (Number(input.min_value) > Number(input.max_value)) report(context, "min_value exceeds max_value", []);
    for (const field of ["initial_value", "min_value", "max_value"] as const) {
      if (!input.is_decimal_allowed && input[field]?.includes(".")) {
        report(context, "must be a whole number", [field]);
      }
    }
  });

const addressInput = z.strictObject({ type: z.literal(["email_text_input", "url_text_input"]), ...typed });

export const image = z.strictObject({
  type: z.literal("image"),
  image_url: chars(3000),
  alt_text: chars(2000),
});

const choosers = [select, multiSelect, radios, checkboxes] as const;
export const actionElement = z.discriminatedUnion("type", [button, overflow, ...choosers]);
export const inputElement = z.discriminatedUnion("type", [textInput, numberInput, addressInput, ...choosers]);
export type Element = z.infer<typeof actionElement | typeof inputElement>;
