import cardValidator from "card-validator";
import type { Detector, Range } from "./detector.ts";

const GAP = "(?:\\s{1,3}| ?- ?|\\.)";
const UNBROKEN = "[2-689]\\d{12,18}|1\\d{14}";
const IN_FOURS = `\\d{4}${GAP}\\d{4}${GAP}\\d{4}${GAP}(?:\\d{4}(?:${GAP}\\d{1,3}(?!\\d))?|\\d{1,7})`;
const IN_THREE_PARTS = `\\d{4}${GAP}\\d{6}${GAP}\\d{4,5}`;
const IN_HALVES = "\\d{8} \\d{8}";

// Digits joined to other characters belong to an id, a hash or a fraction, unless the word says "card".
const CARD_WORD =
  "(?:^|[^A-Za-z\\d])(?:[Cc]ard|CARD|(?:cc|CC)(?=[-_])|[Vv]isa|VISA|[Aa]mex|AMEX|[Cc]ard_?[Nn]umber)[-_]?";
const START = `(?:(?<![A-Za-z\\d](?:-|_{0,2})|\\d\\.)|(?<=${CARD_WORD}))`;
const END = "(?!_{0,2}[A-Za-z\\d])";
const CANDIDATE = new RegExp(`${START}(?:${UNBROKEN}|${IN_FOURS}|${IN_THREE_PARTS}|${IN_HALVES})${END}`, "g");

const GOES_ON =
  /^(?:-\d|\.(?!0\b)\d|\.(?!exp|cv[cv])(?:[a-z][a-z\d]{1,3}|JPE?G|PNG|PDF)\b|-(?!exp|cv[cv])[A-Za-z])/;
const AFTER_IBAN_START = /\b[A-Z]{2}\d\d(?: [A-Z\d]{4})* $/;
const AFTER_GROUP = /(?<![\d/-])\d{4} $/;
const BEFORE_GROUP = /^ (?:\d{4}|\d\d?)(?![\d/])/;
/** A card may wrap onto the next line, but numbers with only tabs or line ends between them are a table. */
const TABLE = /^\d+(?:[\t\r\n]+\d+)+$/;

/** UATP, 13-digit Visa, 15-digit JCB and RuPay, which card-validator does not list. */
const OTHER_ISSUERS = /^(?:1\d{14}|4\d{12}|2131\d{11}|8[12]\d{14})$/;
/** These JCB prefixes were issued with 15 digits only. Longer, they are timestamps and snowflake ids. */
const RETIRED_PREFIX = /^(?:1800|2131)/;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const digit = digits.charCodeAt(digits.length - 1 - place) - 48;
    const weighted = place % 2 === 1 ? digit * 2 : digit;
    sum += weighted > 9 ? weighted - 9 : weighted;
  }
  return sum % 10 === 0;
}

function isCard(written: string): boolean {
  const digits = written.replace(/\D/g, "");
  if (!passesLuhn(digits) || TABLE.test(written)) return false;
  if (OTHER_ISSUERS.test(digits)) return true;
  return !RETIRED_PREFIX.test(digits) && cardValidator.number(digits).isValid;
}

/** IBANs and tracking numbers are written in fours too, and one stretch in ten passes the Luhn check. */
function isInsideLongerNumber(before: string, written: string, after: string): boolean {
  if (!written.includes(" ")) return false;
  if (AFTER_IBAN_START.test(before)) return true;
  return AFTER_GROUP.test(before) && (BEFORE_GROUP.test(after) || / \d{1,3}$/.test(written));
}

function* findCards(text: string): Iterable<Range | null> {
  const candidates = new RegExp(CANDIDATE);
  let lastEnd = 0;
  for (let match = candidates.exec(text); match; match = candidates.exec(text)) {
    const start = match.index;
    const before = text.slice(Math.max(lastEnd, start - 40), start);
    // A short last group may be the security code or the month of expiry.
    const readings = [match[0], match[0].replace(/\s+\d{1,3}$/, "")];
    const card = readings.find((written) => {
      const after = text.slice(start + written.length, start + written.length + 8);
      if (written.length < 13 || !isCard(written) || GOES_ON.test(after)) return false;
      return !isInsideLongerNumber(before, written, after);
    });
    if (card) lastEnd = start + card.length;
    candidates.lastIndex = card ? lastEnd : start + 1;
    yield card ? [start, lastEnd] : null;
  }
}

export const cards: Detector = {
  entity: "credit_card",
  // Begins with the digits and looks back afterwards, which lets the engine skip ordinary words.
  hint: new RegExp(
    `\\d{4}(?<=${START}\\d{4})(?:(?<![01]...)\\d{9,15}${END}|\\d{11}${END}|${GAP}\\d{4}(?:\\d\\d)?${GAP}\\d{4}|\\d{4} \\d{8})`,
  ),
  shortest: 13,
  load: () => findCards,
};
