import type { Option } from "../blocks/composition.ts";
import { type Element, initialOptionsOf, optionsOf } from "../blocks/elements.ts";
import { type Block, elementsOf } from "../blocks/schema.ts";
import type { Fields } from "../json.ts";
import { withEmoji } from "./emoji.ts";

/** An interactive element, with what every kind of them has in common. */
export interface Control {
  /** Unique in its message or view. */
  key: string;
  type: Element["type"];
  blockId: string;
  actionId: string;
  /** An input's label, a button's text or a menu's placeholder. */
  label: string;
  /** Set when it is the element of an input block. */
  input?: { optional: boolean; dispatches: boolean };
  options: Option[];
  multiple: boolean;
  initial: string[];
  element: Element;
}

export function labelOf(text: { text: string; emoji?: boolean }): string {
  return text.emoji === false ? text.text : withEmoji(text.text);
}

function nameOf(block: Block, element: Element): string {
  if (block.type === "input") return labelOf(block.label);
  if (element.type === "button") return labelOf(element.text);
  if (element.type === "overflow") return "More options";
  return "placeholder" in element && element.placeholder ? labelOf(element.placeholder) : "Choose";
}

function controlOf(block: Block, element: Element): Control {
  const blockId = block.block_id ?? "";
  const actionId = element.action_id ?? "";
  const choices = "options" in element || "option_groups" in element ? element : {};
  const typed = "initial_value" in element && element.initial_value ? [element.initial_value] : undefined;
  return {
    key: JSON.stringify([blockId, actionId]),
    type: element.type,
    blockId,
    actionId,
    label: nameOf(block, element),
    input:
      block.type === "input"
        ? { optional: !!block.optional, dispatches: !!block.dispatch_action }
        : undefined,
    options: optionsOf(choices),
    multiple: element.type === "checkboxes" || element.type === "multi_static_select",
    initial: typed ?? initialOptionsOf(choices).map((option) => option.value),
    element,
  };
}

export function controlsOf(blocks: Block[]): Control[] {
  return blocks.flatMap((block) => elementsOf(block).map((element) => controlOf(block, element)));
}

/** A control's content as Slack reports it, in `state.values` and in `actions`. */
export function stateOf({ type, options, multiple }: Control, entry: string[]): Fields {
  if (options.length === 0) return { type, value: entry[0] || null };
  const chosen = options.filter((option) => entry.includes(option.value));
  return multiple ? { type, selected_options: chosen } : { type, selected_option: chosen[0] ?? null };
}
