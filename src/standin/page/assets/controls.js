import { confirmed } from "./dialogs.js";
import { element } from "./dom.js";

/*
 * Each function takes a control and the surface it is on:
 * `{ entries, operate(key, entry) }`, where `entries` is what the surface's controls hold, by key.
 */

const held = (control, surface) => surface.entries[control.key] ?? control.initial;

/** Resolves false if the person backed out of the control's confirm dialog. */
async function choose(control, surface, entry) {
  if (!(await confirmed(control))) return false;
  surface.entries[control.key] = entry;
  if (!control.input || control.input.dispatches) await surface.operate(control.key, entry);
  return true;
}

function button(control, surface) {
  const { style, url, accessibility_label: ariaLabel } = control.element;
  const node = element("button", { type: "button", className: style, ariaLabel }, control.label);
  node.onclick = async () => {
    if (/^https?:/i.test(url ?? "")) window.open(url, "_blank", "noreferrer");
    node.ariaBusy = "true";
    await choose(control, surface, []);
    node.ariaBusy = "false";
  };
  return node;
}

function menu(control, surface) {
  const isOverflow = control.type === "overflow";
  const prompt = isOverflow ? "···" : (control.element.placeholder?.text ?? "Select an item");
  const node = element(
    "select",
    { className: control.type, ariaLabel: control.label, multiple: control.multiple },
    !control.multiple && element("option", { value: "", hidden: !control.input?.optional }, prompt),
    control.options.map(({ text, value }) => element("option", { value }, text.text)),
  );
  const show = () => {
    const entry = isOverflow ? [] : held(control, surface);
    node.value = "";
    for (const option of node.options) if (entry.includes(option.value)) option.selected = true;
  };
  node.onchange = async () => {
    await choose(control, surface, [...node.selectedOptions].map(({ value }) => value).filter(Boolean));
    show();
  };
  show();
  return node;
}

function boxes(control, surface) {
  const type = control.multiple ? "checkbox" : "radio";
  const name = crypto.randomUUID();
  const inputs = control.options.map(({ value }) => element("input", { type, name, value }));
  const show = () => {
    for (const input of inputs) input.checked = held(control, surface).includes(input.value);
  };
  const onchange = async () => {
    const entry = inputs.filter(({ checked }) => checked).map(({ value }) => value);
    if (!(await choose(control, surface, entry))) show();
  };
  const rows = control.options.map(({ text, description }, index) => {
    const caption = element("span", {}, text.text, description && element("small", {}, description.text));
    return element("label", {}, inputs[index], caption);
  });
  show();
  return element("fieldset", { ariaLabel: control.label, onchange }, rows);
}

const INPUT_MODES = { number_input: "decimal", email_text_input: "email", url_text_input: "url" };

// A number is a text box too: the browser's own number field would quietly turn "1,200" into nothing.
function textBox(control, surface) {
  const { multiline, placeholder, focus_on_load: autofocus } = control.element;
  const node = element(multiline ? "textarea" : "input", {
    ariaLabel: control.label,
    value: held(control, surface)[0] ?? "",
    placeholder: placeholder?.text,
    inputMode: INPUT_MODES[control.type],
    autocomplete: "off",
    autofocus,
  });
  node.oninput = () => {
    surface.entries[control.key] = [node.value];
  };
  node.onkeydown = (event) => {
    if (event.key !== "Enter" || multiline || !control.input.dispatches) return;
    event.preventDefault();
    surface.operate(control.key, [node.value]);
  };
  return node;
}

export function drawControl(control, surface) {
  if (control.type === "button") return button(control, surface);
  if (control.type === "checkboxes" || control.type === "radio_buttons") return boxes(control, surface);
  return control.options.length > 0 ? menu(control, surface) : textBox(control, surface);
}
