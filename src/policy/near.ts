import { distance } from "fastest-levenshtein";

const MOST_MATCHES = 3;
const LONGEST_WORD = 256;
const SHORTEST_PREFIX = 3;

/** The known words that `word` may be a slip for, nearest first. */
export function nearMatches(word: string, known: Iterable<string>): string[] {
  if (word === "" || word.length > LONGEST_WORD) return [];
  const typed = word.toLowerCase();
  // Two swapped letters cost two edits.
  const reach = typed.length < 4 ? 1 : Math.min(4, Math.max(2, Math.floor(typed.length / 4)));
  const matches: { candidate: string; edits: number }[] = [];
  for (const candidate of new Set(known)) {
    const lower = candidate.toLowerCase();
    const edits = distance(typed, lower);
    const isCutShort = typed.length >= SHORTEST_PREFIX && lower.startsWith(typed);
    if (edits <= reach || isCutShort) matches.push({ candidate, edits });
  }
  return matches
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MOST_MATCHES)
    .map((match) => match.candidate);
}

/** Advice for a name that is not known: its near matches, or else a short list of what is. */
export function suggest(word: string, known: Iterable<string>): string | undefined {
  const names = [...known];
  const near = nearMatches(word, names);
  if (near.length > 0) return `did you mean ${near.join(" or ")}?`;
  return names.length > 0 && names.length <= 24 ? `expected one of: ${names.join(", ")}` : undefined;
}
