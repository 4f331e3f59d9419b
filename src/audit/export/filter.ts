import type { Entry } from "../entry.ts";

/** Every member that is given must match. Times are in ISO 8601 and UTC; `since` counts and `until` does not. */
export interface Filter {
  since?: string;
  until?: string;
  agent?: string;
  user?: string;
  tool?: string;
  run_id?: string;
}

const EXACT = ["agent", "user", "tool", "run_id"] as const;

export function isEmpty(filter: Filter): boolean {
  return Object.values(filter).every((value) => value === undefined);
}

/** A test of an entry's stored text, which parses only the entries that could match. */
export function matcher(filter: Filter): (text: string) => boolean {
  if (isEmpty(filter)) return () => true;
  const { since, until } = filter;
  const names = EXACT.filter((name) => filter[name] !== undefined);
  const fragments = names.map((name) => `"${name}":${JSON.stringify(filter[name])}`);
  return (text) => {
    if (!fragments.every((fragment) => text.includes(fragment))) return false;
    const entry = JSON.parse(text) as Entry;
    if ((since && entry.at < since) || (until && entry.at >= until)) return false;
    return names.every((name) => entry[name] === filter[name]);
  };
}
