import type { Json, JsonObject } from "../json/value.ts";
import { namedSecret } from "./detectors/credentials.ts";
import { Pacer } from "./pacer.ts";
import { maskOf, type Scanner } from "./scanner.ts";
import type { Entity } from "./types.ts";

/** No smaller number is a card or a phone number. */
const SMALLEST_SUSPECT = 1e8;
const LONGEST_KEY_SHOWN = 64;

export interface TextTest {
  mayFind(text: string): boolean;
}

/** Whether any string, key or number in the value needs a closer look. Allocates nothing. */
export function mayHold(value: Json | undefined, test: TextTest): boolean {
  if (typeof value === "string") return test.mayFind(value);
  if (typeof value === "number") return Math.abs(value) >= SMALLEST_SUSPECT && test.mayFind(String(value));
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (mayHold(item, test)) return true;
    return false;
  }
  for (const key in value) {
    const member = value[key];
    if (test.mayFind(key) || mayHold(member, test)) return true;
    if (typeof member === "string" && namedSecret(key, member)) return true;
  }
  return false;
}

export interface Place {
  /** The path, built from masked keys. */
  field: string;
  /** The top-level argument whose value this is part of. */
  argument?: string;
}

/** Hears of each string, key and number, after masking. */
export type Observer = (place: Place, text: string, masked: string, found: readonly Found[]) => void;
export type Found = readonly [entity: Entity, value: string];

function memberField(parent: string, key: string): string {
  const shown = key.length > LONGEST_KEY_SHOWN ? `${key.slice(0, LONGEST_KEY_SHOWN).toWellFormed()}…` : key;
  return /^[\p{L}\p{N}_$-]+$/u.test(shown) ? `${parent}.${shown}` : `${parent}[${JSON.stringify(shown)}]`;
}

/** Numbers masked keys that would otherwise overwrite each other, or a key that is already there. */
function distinctKeys(object: JsonObject): (masked: string) => string {
  const counts = new Map<string, number>();
  const given = new Set<string>();
  return (masked) => {
    let count = counts.get(masked) ?? 1;
    let key = masked;
    while (given.has(key) || Object.hasOwn(object, key)) key = `${masked} (${++count})`;
    counts.set(masked, count);
    given.add(key);
    return key;
  };
}

/** One pass over a value that builds its masked copy. Unchanged parts are shared, never modified. */
export class Walk {
  private readonly pacer = new Pacer();

  constructor(
    private readonly scanner: Scanner,
    private readonly observe?: Observer,
  ) {}

  async value(value: Json, place: Place, name = ""): Promise<Json> {
    if (this.pacer.due) await this.pacer.pause();
    if (Array.isArray(value)) return this.list(value, place);
    if (typeof value === "object" && value !== null) return this.object(value, place);
    if (typeof value !== "string" && !mayHold(value, this.scanner)) return value;
    const text = String(value);
    const { masked, found } = await this.text(text, name);
    this.observe?.(place, text, masked, found);
    return masked === text ? value : masked;
  }

  async object(object: JsonObject, place: Place): Promise<JsonObject> {
    const entries: [string, Json][] = [];
    let distinct: ((masked: string) => string) | undefined;
    let changed = false;
    for (const [key, member] of Object.entries(object)) {
      const { masked, found } = await this.text(key, "");
      let shownKey = key;
      if (masked !== key) {
        distinct ??= distinctKeys(object);
        shownKey = distinct(masked);
      }
      const field = memberField(place.field, shownKey);
      this.observe?.({ ...place, field }, key, masked, found);
      const shown = await this.value(member, { field, argument: place.argument ?? key }, key);
      changed ||= shownKey !== key || !Object.is(shown, member);
      entries.push([shownKey, shown]);
    }
    return changed ? Object.fromEntries(entries) : object;
  }

  private async list(list: Json[], { field, argument }: Place): Promise<Json[]> {
    const items: Json[] = [];
    for (const item of list)
      items.push(await this.value(item, { field: `${field}[${items.length}]`, argument }));
    return items.some((item, index) => !Object.is(item, list[index])) ? items : list;
  }

  private async text(text: string, name: string): Promise<{ masked: string; found: Found[] }> {
    const found: Found[] = [];
    const masked = this.scanner.mayFind(text)
      ? await this.scanner.mask(text, this.pacer, (entity, value) => found.push([entity, value]))
      : text;
    const named = namedSecret(name, text);
    if (!named || found.some(([, value]) => value === text)) return { masked, found };
    return { masked: maskOf(named), found: [...found, [named, text]] };
  }
}
