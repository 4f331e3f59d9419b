/**
 * What can disguise a secret: invisible characters, full-width and styled forms, other spaces and dashes,
 * other scripts' digits, percent-encoding, and the escapes of JSON held in a string.
 */
const DISGUISE =
  /[\p{Default_Ignorable_Code_Point}\0\u00a0\u2000-\u200a\u2010-\u2015\u202f\u2212\u3000\uff01-\uff5e\u{1d400}-\u{1d7ff}]|(?![0-9])\p{Nd}|%[0-7][\dA-Fa-f]|\\[nrt]/gu;

/** A cheap superset of the above. */
export const MAY_BE_DISGUISED = /[^\t-~\u00c0-\u024f\u20b9]|%[0-7]|\\[nrt]/;

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\0]/u;
const DASH = /[\u2010-\u2015\u2212]/;
const DIGIT = /\p{Nd}/u;

/** Unicode keeps each script's digits in a run from zero to nine. */
function digitValue(digit: string): number {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return (code - zero) % 10;
}

function readDisguise(disguise: string): string {
  if (disguise.startsWith("%")) return decodeURIComponent(disguise);
  if (disguise.startsWith("\\")) return "\n";
  if (INVISIBLE.test(disguise)) return "";
  if (DASH.test(disguise)) return "-";
  const plain = disguise.normalize("NFKC");
  return DIGIT.test(plain) && plain > "9" ? String(digitValue(plain)) : plain;
}

/** Bounded by the few thousand disguises that exist. */
const readings = new Map<string, string>();

function plainForm(disguise: string): string {
  let plain = readings.get(disguise);
  if (plain === undefined) {
    plain = readDisguise(disguise);
    readings.set(disguise, plain);
  }
  return plain;
}

/** The text as a reader or a decoder would take it. It is never longer than the original. */
export function fold(text: string): string {
  return MAY_BE_DISGUISED.test(text) ? text.replace(DISGUISE, plainForm) : text;
}

/** For each position in `fold(text)`, where its character starts and ends in `text`. */
export function foldedOrigins(text: string): { starts: Uint32Array; ends: Uint32Array } {
  const starts = new Uint32Array(text.length);
  const ends = new Uint32Array(text.length);
  let read = 0;
  let written = 0;
  const copyUpTo = (limit: number): void => {
    while (read < limit) {
      starts[written] = read++;
      ends[written++] = read;
    }
  };
  for (const match of text.matchAll(DISGUISE)) {
    copyUpTo(match.index);
    read += match[0].length;
    for (let left = plainForm(match[0]).length; left > 0; left--) {
      starts[written] = match.index;
      ends[written++] = read;
    }
  }
  copyUpTo(text.length);
  return { starts, ends };
}
