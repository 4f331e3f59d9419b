import { isAlias, isMap, isNode, isScalar, isSeq, type LineCounter, type Node, type YAMLMap } from "yaml";
import { isObject, type Json, type JsonObject } from "../../json/value.ts";
import { PolicyError, Report } from "./place.ts";

export const DEEPEST = 64;
/** With aliases written out: a value counts 16, and text its length too. */
const LARGEST_EXPANSION = 16_000_000;

/** Turns parsed YAML into plain data in one pass, refusing what would not mean what it seems to. */
export class YamlReader {
  readonly report: Report;
  readonly #lines = new WeakMap<object, Map<string, number>>();
  readonly #anchors = new Map<string, { value: Json; size: number; height: number }>();
  #size = 0;
  #deepest = 0;

  constructor(
    private readonly file: string,
    private readonly lineCounter: LineCounter,
  ) {
    this.report = new Report(file);
  }

  /** The line of the nearest value on the path that exists. */
  lineOf(root: Json, path: readonly PropertyKey[]): number {
    let line = 1;
    let value: unknown = root;
    for (const key of path) {
      if (typeof value !== "object" || value === null) break;
      line = this.#lines.get(value)?.get(String(key)) ?? line;
      value = Reflect.get(value, key);
    }
    return line;
  }

  read(node: unknown, depth: number): Json {
    if (!isNode(node)) return null;
    if (node.tag !== undefined) {
      this.#fail(node, "YAML reads a leading ! as a tag and drops it", 'quote the condition: "!(...)"');
    }
    const before = { size: this.#size, deepest: this.#deepest };
    this.#deepest = depth;
    this.#grow(node, isScalar(node) ? 16 + (node.source?.length ?? 0) : 16, depth);
    const value = this.#convert(node, depth);
    if (node.anchor) {
      this.#anchors.set(node.anchor, {
        value,
        size: this.#size - before.size,
        height: this.#deepest - depth,
      });
    }
    this.#deepest = Math.max(this.#deepest, before.deepest);
    return value;
  }

  #convert(node: Node, depth: number): Json {
    if (isMap(node)) return this.#readMap(node, depth);
    if (isSeq(node)) {
      const list = node.items.map((item) => this.read(item, depth + 1));
      this.#lines.set(list, new Map(node.items.map((item, index) => [String(index), this.#line(item)])));
      return list;
    }
    if (isAlias(node)) {
      const anchor = this.#anchors.get(node.source);
      if (anchor) this.#grow(node, anchor.size, depth + anchor.height);
      else
        this.#fail(node, `no anchor &${node.source} ends before this alias`, "quote text that starts with *");
      return anchor?.value ?? null;
    }
    const { value } = node;
    if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
      this.#fail(node, "this number cannot be kept exactly", "quote it if it is an id");
    }
    if (typeof value === "string" && (value.includes("\0") || !value.isWellFormed())) {
      this.#fail(node, "this text holds a NUL or a lone surrogate");
    }
    return value as Json;
  }

  #readMap(node: YAMLMap, depth: number): JsonObject {
    const members = new Map<string, Json>();
    const lines = new Map<string, number>();
    const written = new Set<string>();
    for (const pair of node.items) {
      const key = String(isScalar(pair.key) ? this.read(pair.key, depth + 1) : "");
      const value = this.read(pair.value, depth + 1);
      if (key === "")
        this.#fail(pair.key ?? node, "a key must be plain text", "quote text that starts with {");
      else if (key === "__proto__") this.#fail(pair.key, "__proto__ cannot be a key");
      else if (written.has(key)) this.#fail(pair.key, `${key} is given twice`, "keep one of them");
      written.add(key);
      if (key !== "<<") {
        members.set(key, value);
        lines.set(key, this.#line(pair.key));
        continue;
      }
      for (const merged of [value].flat()) {
        if (!isObject(merged)) this.#fail(pair.key, "<< merges only a set of keys");
        else {
          for (const [name, member] of Object.entries(merged).filter(([name]) => !members.has(name))) {
            members.set(name, member);
            lines.set(name, this.lineOf(merged, [name]));
          }
        }
      }
    }
    const object = Object.fromEntries(members);
    this.#lines.set(object, lines);
    return object;
  }

  #grow(node: Node, size: number, depth: number): void {
    this.#size += size;
    this.#deepest = Math.max(this.#deepest, depth);
    if (this.#size <= LARGEST_EXPANSION && depth <= DEEPEST) return;
    const cause =
      depth > DEEPEST ? `nested more than ${DEEPEST} deep` : "too large once its aliases are written out";
    throw new PolicyError([`${this.file}:${this.#line(node)}: the file is ${cause}`]);
  }

  #line(node: unknown): number {
    return this.lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line;
  }

  #fail(node: unknown, cause: string, suggestion?: string): void {
    this.report.fail(this.#line(node), cause, suggestion);
  }
}
