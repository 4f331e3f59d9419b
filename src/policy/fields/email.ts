import { domainToASCII } from "node:url";
import type { Field } from "../types.ts";
import { isListed, type Judgement } from "./destination.ts";

const LONGEST_VALUE = 4000;
const LONGEST_DOMAIN = 253;
// Line breaks start new headers, and mailers disagree about escapes.
const UNSAFE = /[\p{C}\p{Zl}\p{Zp}\\]/u;
// No quotes, % or !, with which a relay can be made to forward the message to another domain.
const LOCAL_PART = "[\\p{L}\\p{M}\\p{N}.#$&'*+/=?^_`{|}~-]+";
const LABEL = "[\\p{L}\\p{M}\\p{N}-]+";
const ADDRESS = `(${LOCAL_PART})@(${LABEL}(?:\\.${LABEL})*)`;
const NAME = '(?:"([^"]*)" ?|[^"<>()[\\],;:@]*)';
/**
 * The part of RFC 5322 that every mailer reads alike: `address` or `name <address>`, with one
 * comment at most. Parsers of the whole grammar accept far more, and are too slow for an agent's input.
 */
const MAILBOX = new RegExp(` ?(?:${ADDRESS}|${NAME}<${ADDRESS}>) ?(?:\\([^()]*\\) ?)?(?:,(?!$)|$)`, "uy");

type Mailbox = { local: string; domain: string; name: string | undefined };

/** Judges every address in the value. */
export function judgeEmail(field: Field, value: string): Judgement {
  if (value.length > LONGEST_VALUE) return { invalid: "must be at most 4,000 characters" };
  const mailboxes = parseMailboxes(value);
  if (!mailboxes) return { invalid: "must be an email address, or several separated by commas" };
  const { hosts } = field;
  const stranger = hosts && mailboxes.find(({ domain }) => !isListed(asciiDomain(domain), hosts));
  if (stranger) return { outside: stranger.domain.toLowerCase() };
  // A careless mailer, or reviewer, would take an address in a name or comment for a recipient.
  const repeated = mailboxes.filter(
    ({ name, local, domain }) => name?.toLowerCase() === `${local}@${domain}`.toLowerCase(),
  );
  const isHiding = value.split("@").length - 1 !== mailboxes.length + repeated.length;
  return isHiding ? { invalid: "has another address inside a display name or comment" } : undefined;
}

/** The same for every spelling of the same recipients. */
export function recipientsOf(value: string): string {
  const addresses = parseMailboxes(value)?.map(({ local, domain }) =>
    `${local}@${asciiDomain(domain)}`.toLowerCase(),
  );
  return addresses ? [...new Set(addresses)].sort().join() : value;
}

function parseMailboxes(value: string): Mailbox[] | undefined {
  if (UNSAFE.test(value)) return undefined;
  // With single spaces, MAILBOX has one way to match and takes linear time.
  const text = value.replace(/ +/g, " ");
  const mailboxes: Mailbox[] = [];
  MAILBOX.lastIndex = 0;
  do {
    const [, bareLocal, bareDomain, name, local = bareLocal, domain = bareDomain] = MAILBOX.exec(text) ?? [];
    if (!local || !domain || domain.length > LONGEST_DOMAIN) return undefined;
    mailboxes.push({ local, domain, name });
  } while (MAILBOX.lastIndex < text.length);
  return mailboxes;
}

/** Look-alikes that only become a listed domain by compatibility mapping (full-width letters) match nothing. */
function asciiDomain(domain: string): string {
  if (/^[\w.-]+$/.test(domain)) return domain.toLowerCase();
  return domain.normalize("NFKC") === domain.normalize("NFC") ? domainToASCII(domain) : "";
}
