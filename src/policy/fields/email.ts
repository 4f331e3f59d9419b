import { domainToASCII } from "node:url";
import addresses from "email-addresses";
import type { Field } from "../types.ts";
import { isListed, type Judgement } from "./destination.ts";

const LONGEST_VALUE = 4000;
const MALFORMED = { invalid: "must be an email address, or several separated by commas" };
// Line breaks start new headers. Mailers disagree about escapes and nested comments, which also slow the parser.
const UNSAFE = /[\p{C}\p{Zl}\p{Zp}\\]|\([^()]*\(/u;
// Quotes, % and ! in the local part can make a relay forward the message to another domain.
const LOCAL_PART = /^[\p{L}\p{M}\p{N}.#$&'*+/=?^_`{|}~-]+$/u;
const DOMAIN = /^[\p{L}\p{M}\p{N}-]+(?:\.[\p{L}\p{M}\p{N}-]+)*$/u;
/** Nearly every value is one bare address, which the full grammar takes a hundred times as long to read. */
const BARE_ADDRESS = /^([\w+-]+(?:\.[\w+-]+)*)@([\w.-]+)$/;

type Mailbox = { local: string; domain: string; name?: string | null };

/** Judges every address in the value. */
export function judgeEmail(field: Field, value: string): Judgement {
  if (value.length > LONGEST_VALUE) return { invalid: "must be at most 4,000 characters" };
  const mailboxes = parseMailboxes(value);
  if (!mailboxes?.every(({ local, domain }) => LOCAL_PART.test(local) && DOMAIN.test(domain)))
    return MALFORMED;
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
  const mailboxes = parseMailboxes(value)?.map(({ local, domain }) =>
    `${local}@${asciiDomain(domain)}`.toLowerCase(),
  );
  return mailboxes ? [...new Set(mailboxes)].sort().join() : value;
}

function parseMailboxes(value: string): Mailbox[] | undefined {
  const [, local, domain] = BARE_ADDRESS.exec(value) ?? [];
  if (local && domain) return [{ local, domain }];
  if (UNSAFE.test(value)) return undefined;
  const parsed = addresses.parseAddressList({ input: value, rfc6532: true, strict: false });
  const mailboxes = parsed?.filter((entry) => "domain" in entry);
  return mailboxes?.length && mailboxes.length === parsed?.length ? mailboxes : undefined;
}

/** Look-alikes that only become a listed domain by compatibility mapping (full-width letters) match nothing. */
function asciiDomain(domain: string): string {
  if (/^[\w.-]+$/.test(domain)) return domain.toLowerCase();
  return domain.normalize("NFKC") === domain.normalize("NFC") ? domainToASCII(domain) : "";
}
