import { findWebAddresses } from "../web-addresses.ts";
import { type TargetTest, targetTest } from "./link-targets.ts";

// Every removal leaves this behind, so the text on its two sides cannot join into a new link.
const REMOVED = "(link removed)";

const TARGET = /<[^<>\n]{0,2048}>|(?:[^\s()]|\([^\s()]{0,256}\)){1,2048}/.source;
const INLINE_LINK = new RegExp(`!?\\[([^[\\]]{0,1000})\\]\\( *(${TARGET})(?: +"[^"\\n]{0,256}")? *\\)`, "g");
/** What every inline link and reference definition has, however its label is nested or wrapped. */
const LINK_JOINT = /\]([(:])(?=[\s>]*(<[^<>\n]{0,256}|[^\s>]{1,256}))/g;
const DEFINITION = /^ {0,3}\[[^[\]\n]{1,1000}\]:[ \t]*(\S+)(?: +"[^"\n]{0,256}")?/gm;
const AUTOLINK = /<([a-z][a-z\d+.-]{1,31}:[^\s<>|]*)(?:\|([^<>]*))?>/gi;

const ATTRIBUTE = /\s+([a-z-]+)(?:\s*=\s*(?:"([^"<]*)"|'([^'<]*)'|([^\s"'<>]+)))?/gi;
const BRACKETED_ADDRESS = /(?:https?:|mailto:)[^\s<>"'|]*(?:\|[^<>=]*)?>|[\w.+-]+@[\w.-]+>/.source;
// A ">" that starts a line may be a block quote's mark, so it does not count as the end of a tag.
const TAG = new RegExp(
  `<(?!${BRACKETED_ADDRESS})([a-z][a-z\\d-]*)(?:((?:${ATTRIBUTE.source}){0,32}) */?>)?`,
  "gi",
);
const LOADS_CONTENT = /^(?:script|style)$/i;
const INERT_ATTRIBUTE = /^(?:alt|title|class|id|width|height|align|colspan|rowspan|target|rel|lang|dir)$/i;
const URL_ATTRIBUTE = /^(?:href|src)$/i;

const SCHEME_URL =
  /(?:\b[a-z][a-z\d+.-]{0,20}:|https?:|(?<![\w/:]))\/\/(?:[^\s/?#<>"]{0,256}@)?(?:[^\s/?#<>"'`*()[\]|]+|\[[\da-f:.]+\])(?:[/?#][^\s<>"'`()[\]|]*)?/gi;
/** Country domains that, alone in a reply, are far more often the names of files. */
const FILE_NAME = /^(?!www\.)[\w.-]+\.(?:md|py|sh|rs|pl|zip|mov|java|tf|so|ps)$/i;

function unbracket(target: string): string {
  return target.replace(/^<|>$/g, "");
}

function stripMarkdown(text: string, allowed: TargetTest): string {
  return text
    .replace(INLINE_LINK, (link, label, target) =>
      allowed(unbracket(target)) ? link : `${label} ${REMOVED}`.trimStart(),
    )
    .replace(DEFINITION, (line, target) => (allowed(unbracket(target)) ? line : REMOVED))
    .replace(AUTOLINK, (link, target, label) =>
      allowed(target) ? link : `${label ?? ""} ${REMOVED}`.trimStart(),
    );
}

/** Pulls apart what is left of links that are too oddly written to take out whole. */
function breakJoints(text: string, allowed: TargetTest): string {
  return text.replace(LINK_JOINT, (joint, sign, written: string) => {
    const target = unbracket(written);
    // The link ends at its first ")", unless that one closes a "(" of the address.
    const readable = sign === "(" ? target.replace(/^([^(]*?)\).*/, "$1") : target;
    const hostIsCutOff = readable.length >= 256 && !/^(?:https?:\/\/[^/]+)?\/[^/]/i.test(readable);
    return allowed(readable) && !hostIsCutOff ? joint : `] ${sign}`;
  });
}

function hasOnlyAllowedAttributes(attributes: string, allowed: TargetTest): boolean {
  return [...attributes.matchAll(ATTRIBUTE)].every(([, name = "", double, single, bare]) => {
    const value = double ?? single ?? bare;
    return value === undefined || INERT_ATTRIBUTE.test(name) || (URL_ATTRIBUTE.test(name) && allowed(value));
  });
}

function stripHtml(text: string, allowed: TargetTest): string {
  const lastEquals = text.lastIndexOf("=");
  return text.replace(TAG, (tag: string, name: string, attributes: string | undefined, ...rest) => {
    if (LOADS_CONTENT.test(name)) return REMOVED;
    if (attributes !== undefined) return hasOnlyAllowedAttributes(attributes, allowed) ? tag : REMOVED;
    // Browsers make sense of malformed tags, so one that could have an attribute becomes plain text.
    const position: number = rest.at(-2);
    return position < lastEquals ? `&lt;${name}` : tag;
  });
}

function stripBareAddresses(text: string, allowed: TargetTest): string {
  const withoutUrls = text.replace(SCHEME_URL, (written) => {
    const url = written.replace(/[.,;:!?*_~]{1,8}$/, "");
    return allowed(url) ? written : REMOVED + written.slice(url.length);
  });
  let kept = "";
  let copied = 0;
  for (const range of findWebAddresses(withoutUrls)) {
    if (!range) continue;
    const address = withoutUrls.slice(...range);
    if (FILE_NAME.test(address) || allowed(/^(?:\w+:)?\/\//.test(address) ? address : `//${address}`))
      continue;
    kept += withoutUrls.slice(copied, range[0]) + REMOVED;
    copied = range[1];
  }
  return kept + withoutUrls.slice(copied);
}

/**
 * Takes links and images that lead to unlisted hosts out of a reply, keeping their labels.
 * An image is fetched without a click, so its address can carry data away.
 */
export function stripLinks(reply: string, allowedHosts: readonly string[] = []): string {
  const allowed = targetTest(allowedHosts);
  const steps = [stripMarkdown, stripHtml, stripBareAddresses, breakJoints];
  return steps.reduce((text, step) => step(text, allowed), reply);
}
