import { z } from "zod";
import { DECIMAL, type Element } from "../blocks/elements.ts";
import { type Control, labelOf } from "../reading/controls.ts";
import type { InputValue } from "../types.ts";
import type { Entries } from "../workspace/views.ts";

/** The value of the option with this label, or failing that with this value. */
export function optionValue({ options, label }: Control, choice: string): string {
  const option =
    options.find(({ text }) => labelOf(text) === choice) ?? options.find(({ value }) => value === choice);
  if (option) return option.value;
  const labels = options.map(({ text }) => labelOf(text));
  throw new Error(`"${label}" has no option "${choice}". There are: ${labels.join(", ")}`);
}

export function entriesByLabel(inputs: Control[], values: Record<string, InputValue>): Entries {
  const entries = Object.entries(values).map(([label, value]): [string, string[]] => {
    const control = inputs.find((input) => input.label === label);
    if (!control) {
      throw new Error(
        `No input "${label}". There are: ${inputs.map((input) => input.label).join(", ") || "none"}`,
      );
    }
    const given = value === null ? [] : [value].flat().map(String);
    return [
      control.key,
      control.options.length > 0 ? given.map((text) => optionValue(control, text)) : given,
    ];
  });
  return new Map(entries);
}

function numberError(element: Extract<Element, { type: "number_input" }>, text: string): string | undefined {
  const { min_value: min, max_value: max } = element;
  if (!DECIMAL.test(text)) return "Please enter a number.";
  if (!element.is_decimal_allowed && text.includes(".")) return "Please enter a whole number.";
  if (Number(text) < Number(min)) return `Please enter a number that is ${min} or more.`;
  if (Number(text) > Number(max)) return `Please enter a number that is ${max} or less.`;
  return undefined;
}

/** What Slack's client says about an input before it lets the form go to the app. */
export function inputError({ element, input }: Control, entry: string[]): string | undefined {
  const text = entry[0] ?? "";
  if (text === "") return input?.optional ? undefined : "Please complete this required field.";
  switch (element.type) {
    case "number_input":
      return numberError(element, text);
    case "email_text_input":
      return z.email().safeParse(text).success ? undefined : "Please enter an email address.";
    case "url_text_input":
      return URL.canParse(text) ? undefined : "Please enter a URL.";
    case "plain_text_input": {
      const { min_length: min = 0, max_length: max = 3000 } = element;
      const { length } = [...text];
      if (length < min) return `Please enter at least ${min} characters.`;
      return length > max ? `Please enter at most ${max} characters.` : undefined;
    }
    default:
      return undefined;
  }
}
