import { byId, element } from "./dom.js";
import { drawText } from "./text.js";

export function dialogHeader(id, title, onClose) {
  const close = element(
    "button",
    { type: "button", className: "icon", ariaLabel: "Dismiss", onclick: onClose },
    "×",
  );
  return element("header", {}, element("h2", { id }, title), close);
}

/** Resolves true once the person has agreed, and at once for a control with no confirm dialog. */
export function confirmed({ element: { confirm }, confirmText }) {
  if (!confirm) return Promise.resolve(true);
  const dialog = byId("confirm");
  const answer = (label, value, className) =>
    element("button", { type: "button", className, onclick: () => dialog.close(value) }, label.text);
  dialog.replaceChildren(
    dialogHeader("confirm-title", confirm.title.text, () => dialog.close("no")),
    element("div", { className: "body" }, drawText(confirmText)),
    element(
      "footer",
      {},
      answer(confirm.deny, "no"),
      answer(confirm.confirm, "yes", confirm.style ?? "primary"),
    ),
  );
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}
