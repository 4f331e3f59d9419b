import { handleOf } from "../workspace/directory.ts";
import { formatDate } from "./dates.ts";
import { withEmoji } from "./emoji.ts";
import { link, mention, type Paragraph, type Reader, type Span, type Style } from "./spans.ts";

const BROADCASTS = new Set(["here", "channel", "everyone"]);
const STYLES: Record<string, keyof Style> = { "*": "bold", _: "italic", "~": "strike" };
const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

const TOKEN = /<(?<token>[^<>\n]+)>/gu;
const MARKUP =
  /<(?<token>[^<>\n]+)>|`(?<code>[^`\n]+)`|(?<![\p{L}\p{N}])(?<mark>[*_~])(?=\S)(?<inner>(?:<[^<>\n]*>|[^<\n])+?)\k<mark>(?![\p{L}\p{N}])/gu;
/** What Slack makes live without being asked: addresses, `@names` and `#channels`. */
export const BARE = /((?:https?:\/\/|www\.)[^\s<>]*[^\s<>.,;:!?)]|(?<![\w&])[@#][\w.-]*\w)/;

const decode = (text: string): string =>
  text.replace(/&(?:amp|lt|gt);/g, (found) => ENTITIES[found] ?? found);

function readToken(token: string, reader: Reader): Span {
  const [body = "", ...labels] = decode(token).split("|");
  const label = labels.join("|");
  if (body.startsWith("@")) return mention(reader, "user", body.slice(1));
  if (body.startsWith("#")) return mention(reader, "channel", body.slice(1));
  const [name, argument = "", template = "", url] = body.split("^");
  if (name === "!subteam") return mention(reader, "group", argument);
  if (name === "!date") {
    const text = formatDate(Number(argument), template, reader) ?? label;
    return url ? link(url, text) : { text };
  }
  if (body.startsWith("!") && BROADCASTS.has(body.slice(1)))
    return mention(reader, "broadcast", body.slice(1));
  return /^[a-z][a-z\d+.-]*:/i.test(body) ? link(body, label) : { text: `<${decode(token)}>` };
}

/** What a match of `BARE` stands for. */
export function readBare(word: string, reader: Reader): Span {
  const name = word.slice(1).toLowerCase();
  const { people, channels, groups } = reader.directory;
  if (word.startsWith("#")) {
    const channel = [...channels.values()].find((entry) => entry.name === name);
    return channel ? mention(reader, "channel", channel.id) : { text: word };
  }
  if (!word.startsWith("@")) return link(word.startsWith("www.") ? `http://${word}` : word, word);
  if (BROADCASTS.has(name)) return mention(reader, "broadcast", name);
  const group = [...groups.values()].find((entry) => entry.handle === name);
  if (group) return mention(reader, "group", group.id);
  const person = [...people.values()].find((entry) => handleOf(entry) === name);
  return person ? mention(reader, "user", person.id) : { text: word };
}

export function parseMrkdwn(source: string, verbatim: boolean, reader: Reader): Paragraph[] {
  function words(text: string, literal: boolean): Span[] {
    const pieces = verbatim ? [text] : text.split(BARE);
    return pieces.flatMap((piece, index) => {
      if (index % 2 === 1) return readBare(decode(piece), reader);
      return piece === "" ? [] : { text: literal ? decode(piece) : withEmoji(decode(piece)) };
    });
  }

  // Mentions and links stay live inside code, so literal text is still searched for tokens.
  function inline(text: string, literal: boolean): Span[] {
    const spans: Span[] = [];
    let position = 0;
    for (const match of text.matchAll(literal ? TOKEN : MARKUP)) {
      const { token, code, mark = "", inner = "" } = match.groups ?? {};
      const style = STYLES[mark] ?? "code";
      const styled = (): Span[] => inline(code ?? inner, !!code).map((span) => ({ ...span, [style]: true }));
      spans.push(...words(text.slice(position, match.index), literal));
      spans.push(...(token ? [readToken(token, reader)] : styled()));
      position = match.index + match[0].length;
    }
    return [...spans, ...words(text.slice(position), literal)];
  }

  function prose(text: string): Paragraph[] {
    return text.split(/((?:^(?:>|&gt;).*\n?)+)/m).flatMap((piece, index): Paragraph[] => {
      const quoted = index % 2 === 1;
      const body = (quoted ? piece.replace(/^(?:>|&gt;) ?/gm, "") : piece).replace(/\n$/, "");
      return body === "" ? [] : [{ kind: quoted ? "quote" : "text", spans: inline(body, false) }];
    });
  }

  return source
    .split(/```\n?([\s\S]+?)\n?```\n?/)
    .flatMap((piece, index): Paragraph[] =>
      index % 2 === 1 ? [{ kind: "pre", spans: inline(piece, true) }] : prose(piece),
    );
}
