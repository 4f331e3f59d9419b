import type { InputBlock, KnownBlock, ModalView, PlainTextOption } from "@slack/types";
import { type Call, currentArgs } from "../../approvals/call.ts";
import type { Json, JsonObject } from "../../json/value.ts";
import { parseEdited } from "../../policy/edited-value.ts";
import type { Field, Policy } from "../../policy/types.ts";
import { editableFields } from "../card/buttons.ts";
import { context, cut, plain, visible } from "../text.ts";
import { FORMS, type FormValues, formView, INPUT } from "./form.ts";

const MAX_TEXT = 3000;
const MAX_OPTIONS = 100;
const MAX_OPTION_VALUE = 150;
const MAX_INPUTS = 40;

/** One editable argument. `initial` is its value as the form shows it; `locked` says why it has no input. */
type Input = { blockId: string; name: string; field: Field; initial: string; locked?: string };

function inputsOf(policy: Policy, call: Call): Input[] {
  const args = currentArgs(call);
  return editableFields(policy, call).map(([name, field], index) => {
    const initial = asTyped(Object.hasOwn(args, name) ? args[name] : undefined);
    return {
      blockId: `arg:${cut(name, 250)}`,
      name,
      field,
      initial,
      locked: whyLocked(call, name, initial, index),
    };
  });
}

function asTyped(value: Json | undefined): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

function whyLocked(call: Call, name: string, initial: string, index: number): string | undefined {
  if (call.maskedFields?.includes(name)) return "it holds a masked secret";
  if (initial.length > MAX_TEXT) return "it is too long for a Slack form";
  return index >= MAX_INPUTS ? "the form is full" : undefined;
}

function choices(field: Field): string[] | undefined {
  if (field.type === "boolean") return ["true", "false"];
  const values = [...new Set(field.values?.map(String))];
  const fits = values.every((value) => value !== "" && value.length <= MAX_OPTION_VALUE);
  return fits && values.length > 0 && values.length <= MAX_OPTIONS ? values : undefined;
}

function element({ field, initial }: Input): InputBlock["element"] {
  // The value itself, not its position: the policy may be reloaded while the form is open.
  const options = choices(field)?.map((value): PlainTextOption => ({ text: plain(value, 75), value }));
  if (options) {
    const initial_option = options.find(({ value }) => value === initial);
    return { type: "static_select", action_id: INPUT, options, ...(initial_option && { initial_option }) };
  }
  const filled = { action_id: INPUT, ...(initial !== "" && { initial_value: initial }) };
  const numeric = field.type === "money" || field.type === "number" || field.type === "integer";
  // A number input cannot hold an exponent, as in 1e+21.
  if (numeric && !initial.includes("e")) {
    return { type: "number_input", is_decimal_allowed: field.type !== "integer", ...filled };
  }
  const multiline =
    field.type === "list" || field.type === "object" || initial.length > 60 || initial.includes("\n");
  return { type: "plain_text_input", multiline, ...filled };
}

function hint({ field, initial }: Input): string {
  return [
    field.currency && `In ${field.currency}.`,
    (field.type === "list" || field.type === "object") && "As JSON.",
    field.optional && "Leave it empty to remove it.",
    visible(initial) !== initial.replaceAll("\r\n", "\n") && "It holds invisible characters: see Details.",
  ]
    .filter(Boolean)
    .join(" ");
}

function block(input: Input): KnownBlock {
  return {
    type: "input",
    block_id: input.blockId,
    label: plain(input.name, 200),
    element: element(input),
    optional: input.field.optional || input.initial.trim() === "",
    ...(hint(input) !== "" && { hint: plain(hint(input)) }),
  };
}

export function editForm(policy: Policy, call: Call): ModalView {
  const inputs = inputsOf(policy, call);
  const open = inputs.filter((input) => !input.locked);
  const locked = inputs.filter((input) => input.locked);
  const notes = locked.map(({ name, locked: why }) => `${name} cannot be edited: ${why}.`);
  const destructive = policy.tools.get(call.tool)?.risk === "destructive";
  const effect = "Saving counts as your approval and clears earlier ones. The policy checks the new values.";
  if (open.length > 0)
    notes.push(destructive ? `${effect} This action is destructive and cannot be undone.` : effect);
  return formView(policy, call, {
    callbackId: FORMS.edit,
    title: "Edit and approve",
    submit: open.length > 0 ? "Save and approve" : undefined,
    blocks: [...open.map(block), context(plain(notes.join("\n") || "Nothing here can be edited."))],
  });
}

/** The changed arguments, or what is wrong by block id. `blockOf` places a later refusal beside its field. */
type Reading = {
  edits: JsonObject;
  errors: Record<string, string>;
  blockOf(field: string | undefined): string | undefined;
};

export function readEditForm(policy: Policy, call: Call, values: FormValues): Reading {
  const inputs = inputsOf(policy, call).filter((input) => !input.locked && values[input.blockId]);
  // Slack may trim a text and rewrite its line ends. That is no edit, and must not change what runs.
  const folded = (text: string): string => text.replaceAll("\r\n", "\n").trim();
  const edits: [string, Json][] = [];
  const errors: Record<string, string> = {};
  for (const { blockId, name, field, initial } of inputs) {
    const { value, selected_option } = values[blockId]?.[INPUT] ?? {};
    const text = selected_option?.value ?? value ?? "";
    if (folded(text) === folded(initial)) continue;
    const parsed = parseEdited(field, text);
    if (parsed.ok) edits.push([name, parsed.value]);
    else errors[blockId] = parsed.error;
  }
  const named = (name: string | undefined): Input | undefined => inputs.find((input) => input.name === name);
  return {
    edits: Object.fromEntries(edits),
    errors,
    blockOf: (field) => (named(field) ?? named(edits[0]?.[0]) ?? inputs[0])?.blockId,
  };
}
