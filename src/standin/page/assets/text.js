import { element } from "./dom.js";

const STYLES = ["bold", "italic", "strike", "code"];
const TAGS = { text: "p", item: "p", quote: "blockquote", pre: "pre" };

function drawSpan(span) {
  const { text, live } = span;
  const classes = STYLES.filter((style) => span[style]);
  if (live) classes.push(live.kind === "link" ? "link" : `mention ${live.kind}`);
  const className = classes.join(" ");
  // Any other scheme, such as `javascript:`, is drawn but leads nowhere.
  if (live?.kind === "link" && /^(https?|mailto):/i.test(live.target)) {
    return element("a", { className, href: live.target, target: "_blank", rel: "noreferrer" }, text);
  }
  return element("span", { className }, text);
}

function drawParagraph({ kind, spans, marker, indent }) {
  const content = spans.map(drawSpan);
  if (kind !== "item") return element(TAGS[kind], {}, content);
  const item = element("p", { className: "item" }, element("span", {}, marker), element("span", {}, content));
  item.style.marginLeft = `${indent * 24}px`;
  return item;
}

export function drawText(paragraphs, className = "") {
  return element("div", { className: `text ${className}` }, paragraphs.map(drawParagraph));
}

export function plainOf(paragraphs) {
  return paragraphs.map(({ spans }) => spans.map((span) => span.text).join("")).join("\n");
}
