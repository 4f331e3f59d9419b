import { drawControl } from "./controls.js";
import { element } from "./dom.js";
import { drawText, plainOf } from "./text.js";

// Slack folds a long section in a message but does not say at what length; these are estimates.
const FOLD = { lines: 8, characters: 700 };

function foldable(paragraphs) {
  const text = plainOf(paragraphs);
  const body = drawText(paragraphs);
  if (text.length <= FOLD.characters && text.split("\n").length <= FOLD.lines) return body;
  const toggle = element("button", { type: "button", className: "quiet" }, "Show more");
  toggle.onclick = () => {
    toggle.textContent = body.classList.toggle("folded") ? "Show more" : "Show less";
  };
  body.classList.add("folded");
  return element("div", {}, body, toggle);
}

function section({ text, parts, folds }, controls, surface) {
  const fields = parts.map((field) => drawText(field));
  const body = element(
    "div",
    { className: "section-body" },
    text.length > 0 && (folds && surface.isMessage ? foldable(text) : drawText(text)),
    fields.length > 0 && element("div", { className: "fields" }, fields),
  );
  return [body, ...controls];
}

function input({ parts, controls: [control] }, [field]) {
  const id = crypto.randomUUID();
  const optional = control.input.optional && element("span", { className: "optional" }, " (optional)");
  const error = element("p", { id: `${id}-error`, className: "error", role: "alert" });
  field.id = id;
  field.dataset.label = control.label;
  field.setAttribute("aria-describedby", error.id);
  const label = element("label", { htmlFor: id }, control.label, optional);
  return [label, field, error, ...parts.map((hint) => drawText(hint, "hint"))];
}

const CONTENT = {
  section,
  input,
  header: ({ text }) => element("h3", {}, plainOf(text)),
  divider: () => element("hr"),
  context: ({ parts }) => parts.map((part) => drawText(part)),
  actions: (_block, controls) => controls,
  rich_text: ({ text }) => drawText(text),
  image: ({ text }) => drawText(text),
};

export function drawBlock(block, surface) {
  const controls = block.controls.map((control) => drawControl(control, surface));
  return element("div", { className: `block ${block.type}` }, CONTENT[block.type](block, controls, surface));
}
