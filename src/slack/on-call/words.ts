// Undoes what keyboards, pasting and Slack do to a command's text.
import { QUOTES } from "../../api/typed-id.ts";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">" };

/** The text as it was typed: Slack's links and entities undone, a mention left as `<@ID>`. */
export function unescapeSlack(text: string): string {
  return text
    .replace(/<([^<>]*)>/g, (_whole, inside: string) => {
      const [address = "", label] = inside.split("|");
      if (address.startsWith("@")) return `<${address}>`;
      if (address.startsWith("#")) return label ? `#${label}` : address;
      return label || address.replace(/^(mailto|tel):/, "").replace(/^!/, "@");
    })
    .replace(/&(amp|lt|gt);/g, (whole, name: string) => ENTITIES[name] ?? whole)
    .replace(/\p{Cc}/gu, " ")
    .replace(/[\u200B\u200E\u200F\u2060\uFEFF]/g, "")
    .toWellFormed()
    .trim();
}

/** Takes off code or bold marks that open the command, as when it is copied from a runbook. */
export function unwrap(text: string): string {
  const mark = /^(`{1,3}|\*{1,2})/.exec(text)?.[0];
  const end = mark ? text.indexOf(mark, mark.length) : -1;
  if (!mark || end < 0) return text;
  return (text.slice(mark.length, end) + text.slice(end + mark.length)).trim();
}

/** Splits off the first word, or the first quoted phrase with its quotes. */
export function firstWord(text: string): [word: string, rest: string] {
  const closer = QUOTES.get(text.charAt(0));
  const quoted = closer ? Math.max(text.indexOf(closer, 1), 0) : 0;
  const space = text.slice(quoted).search(/\s/);
  return space < 0 ? [text, ""] : [text.slice(0, quoted + space), text.slice(quoted + space).trim()];
}

/** The free text after the target, without a leading dash or `--reason`, or quotes around all of it. */
export function reasonOf(rest: string): string {
  const reason = rest.replace(/^(?:(?:--|—|–)reason(?:=|\s|$)|reason[:=]|[-—–:,]{1,2}(?:\s|$))/i, "").trim();
  const closer = QUOTES.get(reason.charAt(0));
  const isQuoted = closer !== undefined && reason.indexOf(closer, 1) === reason.length - 1;
  return isQuoted ? reason.slice(1, -1).trim() : reason;
}
