import type { Field } from "../types.ts";
import { isListed, type Judgement } from "./destination.ts";

// Parsers disagree on where the host is when a URL holds these, or more or fewer than two slashes.
const UNSAFE = /[\s\p{C}\\]/u;
// No host name is longer, and encoding one that is takes quadratic time.
const AUTHORITY = /^[a-z][a-z0-9+.-]*:\/\/([^/?#]{1,260})(?:[/?#]|$)/i;

export function judgeUrl(field: Field, value: string): Judgement {
  const authority = AUTHORITY.exec(value)?.[1];
  if (authority === undefined || UNSAFE.test(value) || !URL.canParse(value)) {
    return { invalid: "must be a full URL such as https://example.com/page, without spaces or backslashes" };
  }
  if (authority.includes("@")) return { invalid: "must not hold a user name or password" };
  const url = new URL(value);
  const scheme = url.protocol.slice(0, -1);
  if (!field.schemes?.includes(scheme)) return { outside: `the scheme ${scheme}` };
  // `host` keeps a port that is not the scheme's own, so such a port must be listed.
  const host = url.host.toLowerCase();
  return field.hosts && !isListed(host, field.hosts) ? { outside: host } : undefined;
}
