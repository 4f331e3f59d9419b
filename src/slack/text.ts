// Agents' and users' text goes through `plain` or `leaf`, which Slack never parses.
// `mrkdwn` is for this project's own sentences, with names from the policy passed through `escaped`.
import type {
  ContextBlock,
  KnownBlock,
  MrkdwnElement,
  PlainTextElement,
  RichTextBlock,
  RichTextBlockElement,
  RichTextDate,
  RichTextElement,
  RichTextPreformatted,
  RichTextSection,
  RichTextText,
  SectionBlock,
} from "@slack/types";

/** A message. `text` is what notifications show: it is parsed as mrkdwn, so it holds no agent's values. */
export type Drawing = { text: string; blocks: KnownBlock[] };

const LIST = new Intl.ListFormat("en-GB");
const TEXT_LIMIT = 3000;
const DATE_FORMAT = "{date_short_pretty} {time}";
/** The selector and the joiner that belong to an emoji such as ⚠️ hide nothing. */
const EMOJI_PART = String.raw`(?<=\p{ExtPict})\uFE0F|(?<=[\p{ExtPict}\p{EMod}]\uFE0F?)\u200D\p{ExtPict}`;
const UNSEEN = new RegExp(
  String.raw`(?![\n\t]|${EMOJI_PART})[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`,
  "gu",
);

/** Writes characters that hide or reorder text as `\u{202E}`, so that what is read is what runs. */
export function visible(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNSEEN, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16).toUpperCase()}}`);
}

/** At most `max` UTF-16 units (the strictest way to count), never half a code point, ending in "…" if cut. */
export function cut(text: string, max: number): string {
  if (text.length <= max) return text;
  return `${text.slice(0, max - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** Slack refuses empty text. */
function shown(text: string, max: number): string {
  return text.trim() === "" ? cut("(empty)", max) : cut(visible(cut(text, max)), max);
}

/** For mrkdwn. It stops mentions and links, but cannot stop `*`, `_` or backticks from formatting. */
export function escaped(text: string): string {
  return visible(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export function mrkdwn(text: string): MrkdwnElement {
  return { type: "mrkdwn", text: cut(text, TEXT_LIMIT), verbatim: true };
}

export function plain(text: string, max: number = TEXT_LIMIT): PlainTextElement {
  return { type: "plain_text", text: shown(text, max), emoji: false };
}

export function leaf(text: string, style?: RichTextText["style"], max: number = TEXT_LIMIT): RichTextText {
  // Spaces and line breaks between other leaves are kept.
  return { type: "text", text: /^[ \n]{1,4}$/.test(text) ? text : shown(text, max), ...(style && { style }) };
}

/** A line or paragraph of rich text. Strings become leaves. */
export function line(...parts: (RichTextElement | string)[]): RichTextSection {
  const elements = parts.map((part) => (typeof part === "string" ? leaf(part) : part));
  return { type: "rich_text_section", elements };
}

export function preformatted(text: string): RichTextPreformatted {
  return { type: "rich_text_preformatted", elements: [leaf(text)] };
}

export function richText(...elements: RichTextBlockElement[]): RichTextBlock {
  return { type: "rich_text", elements };
}

export function section(text: PlainTextElement | MrkdwnElement): SectionBlock {
  return { type: "section", text };
}

export function context(...elements: (PlainTextElement | MrkdwnElement)[]): ContextBlock {
  return { type: "context", elements };
}

function utc(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

/** For mrkdwn: the time in the reader's zone. */
export function date(at: number): string {
  return `<!date^${Math.floor(at / 1000)}^${DATE_FORMAT}|${utc(at)}>`;
}

export function dateLeaf(at: number, format: string = DATE_FORMAT): RichTextDate {
  return { type: "date", timestamp: Math.floor(at / 1000), format, fallback: utc(at) };
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function listed(items: string[]): string {
  return LIST.format(items);
}
