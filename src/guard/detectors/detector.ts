import type { Entity } from "../types.ts";

export type Range = readonly [start: number, end: number];

/** Gives null for a candidate that it turned down, so that the caller can pause between candidates. */
export type Finder = (text: string) => Iterable<Range | null>;

export interface Detector {
  entity: Entity;
  /** Cheap, linear, without flags, and matching every text in which the finder finds something. */
  hint: RegExp;
  /** No shorter text holds a match. */
  shortest: number;
  /** Called on the first hint, so that a heavy library is loaded only when it is needed. */
  load(): Finder | Promise<Finder>;
}

/**
 * Finds the matches of a pattern that `accept` confirms. Where the pattern has a group named `secret`,
 * which must end the match, the range is that group's.
 */
export function matching(
  pattern: RegExp,
  accept: (found: string, match: RegExpExecArray) => boolean = () => true,
): Finder {
  const everywhere = new RegExp(pattern.source, `${pattern.flags}g`);
  return function* (text) {
    for (const match of text.matchAll(everywhere)) {
      const found = match.groups?.secret ?? match[0];
      const end = match.index + match[0].length;
      yield accept(found, match) ? [end - found.length, end] : null;
    }
  };
}

export function anyOf(patterns: readonly RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), flags);
}
