// Ids as people type and paste them, in Slack or on the command line.

/** Each opening quote and its closing one. */
export const QUOTES: ReadonlyMap<string, string> = new Map([
  ['"', '"'],
  ["'", "'"],
  ["`", "`"],
  ["“", "”"],
  ["‘", "’"],
  ["„", "“"],
  ["«", "»"],
]);
const OPENING = new Set("\"'`“”‘’„«*_~([<");
const CLOSING = new Set("\"'`“”‘’»*_~)]>.,:;!");

/** Without the quotes, emphasis and punctuation around it. A question mark stays: a question is no order. */
export function undecorated(word: string): string {
  let start = 0;
  let end = word.length;
  while (start < end && OPENING.has(word.charAt(start))) start++;
  while (end > start && CLOSING.has(word.charAt(end - 1))) end--;
  return word.slice(start, end).trim();
}

/** What an id may have been before it was decorated, most literal first: an id can end in `_` or `.` too. */
export function spellingsOf(word: string): string[] {
  const unpunctuated = word.replace(/[.,:;!]$/, "");
  const isQuoted = QUOTES.get(unpunctuated.charAt(0)) === unpunctuated.at(-1);
  const unquoted = isQuoted ? unpunctuated.slice(1, -1) : unpunctuated;
  const bare = undecorated(word);
  const dashed = bare.replaceAll("—", "--").replace(/[\u2010-\u2013]/g, "-");
  return [...new Set([word, unpunctuated, unquoted, bare, dashed])].filter((spelling) => spelling !== "");
}
