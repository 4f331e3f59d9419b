import { drawBlock } from "./blocks.js";
import { element } from "./dom.js";

/** `openThread` is left out inside a thread, where a reply count would lead nowhere. */
export function drawMessage(message, { app, act, openThread }) {
  const { id, blocks, replies, ephemeral } = message;
  const surface = {
    isMessage: true,
    entries: {},
    operate: (key, entry) => act({ action: "operate", surface: id, key, entry }),
  };
  const sent = new Date(Number(id) * 1000);
  const byline = element(
    "header",
    {},
    element("strong", {}, app),
    element("span", { className: "badge" }, "APP"),
    element(
      "time",
      { dateTime: sent.toISOString() },
      sent.toLocaleTimeString("en-US", { timeStyle: "short" }),
    ),
  );
  const threadLink =
    openThread &&
    replies > 0 &&
    element(
      "button",
      { type: "button", className: "quiet replies", onclick: () => openThread(id) },
      `${replies} ${replies === 1 ? "reply" : "replies"}`,
    );
  return element(
    "article",
    { className: ephemeral ? "message ephemeral" : "message" },
    ephemeral && element("p", { className: "only-you" }, "Only visible to you"),
    element("img", { src: "/icon.svg", alt: "", width: 36, height: 36 }),
    element(
      "div",
      { className: "content" },
      byline,
      blocks.map((block) => drawBlock(block, surface)),
      threadLink,
    ),
  );
}
