import { DETECTORS } from "./detectors/all.ts";
import { anyOf, type Detector, type Finder } from "./detectors/detector.ts";
import { fold, foldedOrigins, MAY_BE_DISGUISED } from "./fold.ts";
import type { Pacer } from "./pacer.ts";
import type { Entity } from "./types.ts";

interface Span {
  entity: Entity;
  start: number;
  end: number;
}

export type OnFound = (entity: Entity, value: string) => void;

/** A mask can give its neighbour the boundary that it lacked, so masking repeats until nothing is found. */
const MAX_PASSES = 4;

const finders = new Map<Detector, Finder | Promise<Finder>>();

function finderOf(detector: Detector): Finder | Promise<Finder> {
  const finder = finders.get(detector) ?? detector.load();
  finders.set(detector, finder);
  return finder;
}

export function maskOf(entity: Entity): string {
  return `[${entity}]`;
}

/** Overlapping spans become one mask, named after the span that starts first. */
function applyMasks(text: string, spans: readonly Span[]): string {
  let masked = "";
  let copied = 0;
  for (const { entity, start, end } of spans) {
    if (start >= copied) masked += text.slice(copied, start) + maskOf(entity);
    copied = Math.max(copied, end);
  }
  return masked + text.slice(copied);
}

/** Finds and masks a set of entities in one string. */
export class Scanner {
  private readonly detectors: readonly Detector[];
  private readonly hint: RegExp;
  /** By a text's length, all that could give it away. Ids and keys are short, and few secrets fit in them. */
  private readonly signs: (RegExp | undefined)[] = [];

  constructor(entities: ReadonlySet<Entity>) {
    this.detectors = DETECTORS.filter(({ entity }) => entities.has(entity));
    this.hint = anyOf(this.detectors.map(({ hint }) => hint));
    const steps = new Set(this.detectors.map(({ shortest }) => shortest));
    const longest = Math.max(...steps);
    let sign: RegExp | undefined;
    for (let length = 0; length <= longest; length += 1) {
      if (steps.has(length)) {
        const fitting = this.detectors.filter(({ shortest }) => shortest <= length);
        sign = anyOf([...fitting.map(({ hint }) => hint), MAY_BE_DISGUISED]);
      }
      this.signs.push(sign);
    }
  }

  /** False is certain. */
  mayFind(text: string): boolean {
    if (!this.signs[Math.min(text.length, this.signs.length - 1)]?.test(text)) return false;
    return this.hint.test(text) || this.hint.test(fold(text));
  }

  async mask(text: string, pacer: Pacer, onFound?: OnFound): Promise<string> {
    let masked = text;
    for (let pass = 1; ; pass++) {
      const spans = await this.find(masked, pacer);
      const [first] = spans;
      if (!first) return masked;
      // A match inside a longer one of its kind, such as a phone number less its country code, is no new finding.
      const reach = new Map<Entity, number>();
      for (const { entity, start, end } of spans) {
        if (end <= (reach.get(entity) ?? 0)) continue;
        reach.set(entity, end);
        onFound?.(entity, masked.slice(start, end));
        if (pacer.due) await pacer.pause();
      }
      // Only text built to need a pass for each secret gets this far, and it would take quadratic time.
      if (pass === MAX_PASSES) return maskOf(first.entity);
      masked = applyMasks(masked, spans);
    }
  }

  /** Reads the text both as written and folded, since dropping an invisible character can remove a boundary. */
  private async find(text: string, pacer: Pacer): Promise<Span[]> {
    const spans = await this.findAsWritten(text, pacer);
    const folded = fold(text);
    const disguised = folded === text ? [] : await this.findAsWritten(folded, pacer);
    if (disguised.length > 0) {
      const { starts, ends } = foldedOrigins(text);
      for (const { entity, start, end } of disguised) {
        spans.push({ entity, start: starts[start] ?? 0, end: ends[end - 1] ?? text.length });
      }
    }
    return spans.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  private async findAsWritten(text: string, pacer: Pacer): Promise<Span[]> {
    const spans: Span[] = [];
    for (const detector of this.detectors) {
      if (pacer.due) await pacer.pause();
      if (text.length < detector.shortest || !detector.hint.test(text)) continue;
      const find = await finderOf(detector);
      for (const range of find(text)) {
        if (range) spans.push({ entity: detector.entity, start: range[0], end: range[1] });
        if (pacer.due) await pacer.pause();
      }
    }
    return spans;
  }
}
