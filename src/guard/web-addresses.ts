import { LinkifyIt } from "linkify-it";
import tlds from "tlds" with { type: "json" };
import type { Range } from "./detectors/detector.ts";

const linkify = new LinkifyIt({ fuzzyLink: true, fuzzyEmail: true, urlAuth: true, tlds });

/** linkify-it takes no bare domain after "=" or a quote, so those end a word, except inside a path or query. */
const WORD = /[^\s"'<>=/?]+(?:[/?][^\s"<>]*)?|\/\/[^\s"<>]+/g;

/** A host needs a name and an ending: neither `http://intranet` nor `www.example` is an address. */
function hasDomain(url: string): boolean {
  if (!URL.canParse(url, "https://base.invalid")) return false;
  return new URL(url, "https://base.invalid").hostname.replace(/^www\./, "").includes(".");
}

/** URLs and bare domains, without email addresses. */
export function* findWebAddresses(text: string): Iterable<Range | null> {
  for (const word of text.matchAll(WORD)) {
    if (!word[0].includes(".")) continue;
    for (const link of linkify.match(word[0]) ?? []) {
      if (hasDomain(link.url)) yield [word.index + link.index, word.index + link.lastIndex];
    }
    yield null;
  }
}
