import { drawBlock } from "./blocks.js";
import { dialogHeader } from "./dialogs.js";
import { byId, element, reconcile } from "./dom.js";

/** What has been typed into each view, kept here so that a redraw or a switch of person does not lose it. */
const drafts = new Map();

function surfaceOf(view, act) {
  const entries = drafts.get(view.id) ?? {};
  drafts.set(view.id, entries);
  for (const key of Object.keys(entries)) if (!(key in view.entries)) delete entries[key];
  for (const [key, entry] of Object.entries(view.entries)) entries[key] ??= entry;
  return {
    entries,
    operate: (key, entry) => act({ action: "operate", surface: view.id, entries, key, entry }),
  };
}

function showBlocks(container, view, act) {
  const surface = surfaceOf(view, act);
  const blocks = view.blocks.map((block) => ({ ...block, view: view.id }));
  reconcile(container, blocks, (block) => drawBlock(block, surface));
}

export function showHome(view, act) {
  const home = byId("home");
  if (view) showBlocks(home, view, act);
  else home.replaceChildren(element("p", { className: "hint" }, "The app has not published a Home tab yet."));
}

function showErrors(form, errors) {
  for (const field of form.querySelectorAll("[data-label]")) {
    const error = Object.hasOwn(errors, field.dataset.label) ? errors[field.dataset.label] : "";
    field.ariaInvalid = String(error !== "");
    byId(`${field.id}-error`).textContent = error;
  }
  form.querySelector("[aria-invalid=true]")?.focus();
}

/** The parts of a modal that outlive updates to its view. */
function openModal(dialog, id, act) {
  const problem = element("p", { className: "problem", role: "alert" });
  const close = () => act({ action: "close", surface: id });
  const submit = element("button", { type: "submit", className: "primary" });
  const form = element(
    "form",
    { noValidate: true },
    dialogHeader("modal-title", "", close),
    problem,
    element("div", { className: "body" }),
    element("footer", {}, element("button", { type: "button", onclick: close }), submit),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    const answer = await act({ action: "submit", surface: id, entries: drafts.get(id) });
    submit.disabled = false;
    problem.textContent = answer.problem;
    if (form.isConnected) showErrors(form, answer.errors);
  };
  dialog.oncancel = close;
  dialog.dataset.view = id;
  dialog.replaceChildren(form);
}

export function showModal(view, act) {
  const dialog = byId("modal");
  if (!view) {
    dialog.close();
    dialog.replaceChildren();
    delete dialog.dataset.view;
    return;
  }
  const isNew = dialog.dataset.view !== view.id;
  if (isNew) openModal(dialog, view.id, act);
  const [close, submit] = dialog.querySelectorAll("footer button");
  byId("modal-title").textContent = view.title;
  close.textContent = view.close;
  Object.assign(submit, { textContent: view.submit ?? "", hidden: !view.submit });
  showBlocks(dialog.querySelector(".body"), view, act);
  if (!dialog.open) dialog.showModal();
  if (isNew) (dialog.querySelector("[autofocus]") ?? dialog.querySelector("[data-label]"))?.focus();
}
