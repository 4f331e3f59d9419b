/** A value is malformed, or it is well formed and leads outside what its field allows. */
export type Judgement = { invalid: string } | { outside: string } | undefined;

/** `*.acme.com` matches every subdomain, and not `acme.com` itself. */
export function isListed(host: string, listed: readonly string[]): boolean {
  return listed.some((entry) => (entry.startsWith("*.") ? host.endsWith(entry.slice(1)) : host === entry));
}
