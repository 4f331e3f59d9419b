import type { TextObject } from "../blocks/composition.ts";
import type { Leaf, RichTextPart } from "../blocks/rich-text.ts";
import type { Block } from "../blocks/schema.ts";
import type { Surface } from "../workspace/types.ts";
import { type Control, controlsOf, labelOf } from "./controls.ts";
import { formatDate } from "./dates.ts";
import { withEmoji } from "./emoji.ts";
import { parseMrkdwn } from "./mrkdwn.ts";
import { link, mention, type Paragraph, type Reader, type Span } from "./spans.ts";

/** A block as a reader sees it. The page, `textOf` and `pings` all work from this. */
export interface Drawn {
  type: Block["type"];
  text: Paragraph[];
  /** A section's fields, a context's elements or an input's hint. */
  parts: Paragraph[][];
  controls: (Control & { confirmText?: Paragraph[] })[];
  /** Whether Slack may fold a long text behind "Show more". */
  folds?: boolean;
}

type Image = { type: "image"; image_url: string; alt_text: string };

function drawText(text: TextObject | Image | undefined, reader: Reader): Paragraph[] {
  if (!text) return [];
  if (text.type === "mrkdwn") return parseMrkdwn(text.text, !!text.verbatim, reader);
  // The page fetches nothing, so an image is drawn as a link to it.
  const span = text.type === "image" ? link(text.image_url, text.alt_text) : { text: labelOf(text) };
  return [{ kind: "text", spans: [span] }];
}

function drawLeaf(leaf: Leaf, reader: Reader): Span {
  switch (leaf.type) {
    case "text":
      return { text: leaf.text };
    case "link":
      return link(leaf.url, leaf.text);
    case "user":
      return mention(reader, "user", leaf.user_id);
    case "usergroup":
      return mention(reader, "group", leaf.usergroup_id);
    case "channel":
      return mention(reader, "channel", leaf.channel_id);
    case "broadcast":
      return mention(reader, "broadcast", leaf.range);
    case "emoji":
      return { text: withEmoji(`:${leaf.name}:`) };
    case "date": {
      const text = formatDate(leaf.timestamp, leaf.format, reader) ?? leaf.fallback ?? "";
      return leaf.url ? link(leaf.url, text) : { text };
    }
  }
}

const KINDS = { rich_text_section: "text", rich_text_quote: "quote", rich_text_preformatted: "pre" } as const;

function drawRichText(part: RichTextPart, reader: Reader): Paragraph[] {
  const spansOf = (leaves: Leaf[]): Span[] =>
    leaves.map((leaf) => ({ ...drawLeaf(leaf, reader), ...leaf.style }));
  if (part.type !== "rich_text_list") return [{ kind: KINDS[part.type], spans: spansOf(part.elements) }];
  return part.elements.map((item, index) => ({
    kind: "item",
    marker: part.style === "bullet" ? "•" : `${(part.offset ?? 0) + index + 1}.`,
    indent: part.indent ?? 0,
    spans: spansOf(item.elements),
  }));
}

function contentOf(block: Block, reader: Reader): Partial<Drawn> {
  const draw = (text: TextObject | Image | undefined): Paragraph[] => drawText(text, reader);
  switch (block.type) {
    case "section": {
      const picture = block.accessory?.type === "image" ? block.accessory : undefined;
      const text = [...draw(block.text), ...draw(picture)];
      return { text, parts: block.fields?.map(draw) ?? [], folds: !block.expand };
    }
    case "header":
      return { text: draw(block.text) };
    case "context":
      return { parts: block.elements.map(draw) };
    case "rich_text":
      return { text: block.elements.flatMap((part) => drawRichText(part, reader)) };
    case "image":
      return { text: [...draw(block.title), ...draw(block)] };
    case "input":
      return { text: draw(block.label), parts: block.hint ? [draw(block.hint)] : [] };
    default:
      return {};
  }
}

export function drawBlock(block: Block, reader: Reader): Drawn {
  const controls = controlsOf([block]).map((control) => {
    const confirm = "confirm" in control.element ? control.element.confirm : undefined;
    return { ...control, confirmText: confirm && drawText(confirm.text, reader) };
  });
  return { type: block.type, text: [], parts: [], controls, ...contentOf(block, reader) };
}

/** A message's top-level text shows only when it has no blocks. */
export function drawSurface(surface: Surface, reader: Reader): Drawn[] {
  if (surface.type === "message" && surface.blocks.length === 0) {
    return [{ type: "section", text: parseMrkdwn(surface.text, true, reader), parts: [], controls: [] }];
  }
  return surface.blocks.map((block) => drawBlock(block, reader));
}
