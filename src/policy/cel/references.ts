import type { ASTNode } from "@marcbachmann/cel-js";
import type { Place } from "../file/place.ts";
import { suggest } from "../near.ts";
import type { Field } from "../types.ts";
import { compilePattern } from "./environment.ts";

/** What a tool declares, against which its expressions are checked. */
export interface Declared {
  name: string;
  args: ReadonlyMap<string, Field> | null;
  facts: ReadonlyMap<string, Field> | null;
}

export type Kind = "boolean" | "number" | "string" | "list" | "object";

const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];
const KINDS: Record<Field["type"], Kind | undefined> = {
  string: "string",
  email: "string",
  url: "string",
  path: "string",
  integer: "number",
  number: "number",
  money: "number",
  boolean: "boolean",
  list: "list",
  object: "object",
  enum: undefined,
};

/** `["args", "order", "id"]` for `args.order.id` or `args["order"].id`; undefined for anything else. */
export function pathOf(node: ASTNode): string[] | undefined {
  if (node.op === "id") return [node.args];
  if (node.op !== "." && node.op !== "[]") return undefined;
  const [owner, member] = node.args;
  const key = typeof member === "string" ? member : literal(member);
  const path = pathOf(owner);
  return path && typeof key === "string" ? [...path, key] : undefined;
}

function membersOf(path: readonly string[], tool: Declared): ReadonlyMap<string, Field> | null | undefined {
  if (path.length > 1) return fieldAt(path, tool)?.fields;
  return path[0] === "args" || path[0] === "facts" ? tool[path[0]] : undefined;
}

export function fieldAt(path: readonly string[] | undefined, tool: Declared): Field | undefined {
  if (!path || path.length < 2) return undefined;
  return membersOf(path.slice(0, -1), tool)?.get(path.at(-1) ?? "");
}

/** What a literal or a declared value is, where that is known before a call. */
export function kindOf(node: ASTNode, tool: Declared): Kind | undefined {
  const path = pathOf(node);
  if (path?.length === 1) return path[0] === "args" || path[0] === "facts" ? "object" : undefined;
  const field = fieldAt(path, tool);
  if (field) return KINDS[field.type];
  const type = typeof literal(node);
  if (type === "bigint") return "number";
  return type === "string" || type === "number" || type === "boolean" ? type : undefined;
}

function literal(node: ASTNode | undefined): unknown {
  return node?.op === "value" ? node.args : undefined;
}

export function descendants(node: ASTNode): ASTNode[] {
  if (node.op === "value") return [node];
  const children = [node.args].flat(2).filter((child) => typeof child === "object");
  return [node, ...children.flatMap(descendants)];
}

/** Reports the mistakes that the library's checker passes. */
export function checkReferences(root: ASTNode, tool: Declared, place: Place): void {
  for (const node of descendants(root)) {
    checkMember(node, tool, place);
    if (node.op === "rcall" && node.args[0] === "matches") checkPattern(literal(node.args[2][0]), place);
    if (node.op === "rcall" && node.args[0].startsWith("_"))
      place.fail(`there is no function ${node.args[0]}`);
    if (COMPARISONS.includes(node.op)) {
      const [left, right] = node.args as [ASTNode, ASTNode];
      checkComparison(left, right, tool, place);
      checkComparison(right, left, tool, place);
    }
    if (node.op === "in" && node.args[1].op === "list") {
      for (const item of node.args[1].args) checkComparison(node.args[0], item, tool, place);
    }
  }
}

function checkMember(node: ASTNode, tool: Declared, place: Place): void {
  const path = pathOf(node);
  if (path?.[0] !== "args" || path.length < 2 || fieldAt(path, tool)) return;
  const owner = path.slice(0, -1);
  const members = membersOf(owner, tool);
  const ownerType = fieldAt(owner, tool)?.type ?? "object";
  if (members || ownerType !== "object") {
    place.fail(
      `${path.join(".")} is not an argument of ${tool.name}`,
      suggest(path.at(-1) ?? "", members?.keys() ?? []),
    );
  }
}

function checkComparison(subject: ASTNode, other: ASTNode, tool: Declared, place: Place): void {
  const path = pathOf(subject);
  const field = fieldAt(path, tool);
  if (!field) return;
  const otherKind = pathOf(other)?.join() === "user" ? "string" : kindOf(other, tool);
  if (KINDS[field.type] && otherKind && KINDS[field.type] !== otherKind) {
    place.fail(
      `${path?.join(".")} is of type ${field.type} and is compared with a ${otherKind}, which it never is`,
    );
  }
  const value = typeof literal(other) === "bigint" ? Number(literal(other)) : literal(other);
  if (
    field.values &&
    value !== undefined &&
    value !== null &&
    !field.values.some((known) => known === value)
  ) {
    place.fail(
      `${path?.join(".")} is never ${JSON.stringify(value)}`,
      suggest(String(value), field.values.map(String)),
    );
  }
}

function checkPattern(pattern: unknown, place: Place): void {
  if (typeof pattern !== "string") place.fail("matches() takes a pattern written out in quotes");
  else patternAt(pattern, place);
}

export function patternAt(source: string, place: Place): Field["pattern"] {
  try {
    return compilePattern(source);
  } catch (error) {
    place.fail((error as Error).message, "patterns are RE2, which has no look-around or back-references");
    return undefined;
  }
}
