import { isListed } from "../../policy/fields/destination.ts";

export type TargetTest = (target: string) => boolean;

const RELATIVE = "relative.invalid";
/** Renderers undo these before a browser sees the address, each in its own way. */
const ENCODED = /[\\\p{Cc}]|&#|&(?!amp;)\w+;/u;
const MAILTO = /^mailto:[\w.+-]+@([\w.-]+)$/i;

function hostPattern(entry: string): string {
  const written = entry.trim();
  const url = written.includes("://") ? written : `https://${written}`;
  if (
    !URL.canParse(url) ||
    new URL(url).pathname !== "/" ||
    !/^(?:\*\.)?[^*]+$/.test(new URL(url).hostname)
  ) {
    throw new TypeError(`"${entry}" is not a host. Write it as acme.com or *.acme.com`);
  }
  return new URL(url).hostname.replace(/\.$/, "");
}

/** Whether a link may stay: it is relative, or leads to a listed host. `*.acme.com` lists the subdomains. */
export function targetTest(allowedHosts: readonly string[]): TargetTest {
  if (!Array.isArray(allowedHosts))
    throw new TypeError('The allowed hosts must be a list, such as ["acme.com"]');
  const patterns = [RELATIVE, ...allowedHosts.map(hostPattern)];

  return (target) => {
    if (ENCODED.test(target)) return false;
    const mailHost = MAILTO.exec(target)?.[1];
    if (mailHost) return isListed(mailHost.toLowerCase(), patterns);
    // Parsed alone first: against an https base, "https:other.example" would read as relative.
    const url = URL.parse(target) ?? URL.parse(target, `https://${RELATIVE}`);
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return false;
    return isListed(url.hostname.replace(/\.$/, ""), patterns);
  };
}
