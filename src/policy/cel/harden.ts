import type { ASTNode } from "@marcbachmann/cel-js";
import { ARITHMETIC_OPERATORS } from "./environment.ts";

/**
 * Writes an expression again with the library's unsafe parts swapped for those in `environment.ts`.
 * The library lets none of them be overridden.
 */
export function harden(node: ASTNode): string {
  switch (node.op) {
    case "value":
      return node.input.slice(node.start, node.end);
    case "id":
      return node.args;
    case ".":
    case ".?":
      return `${harden(node.args[0])}${node.op}${node.args[1]}`;
    case "[]":
    case "[?]":
      return `${harden(node.args[0])}${node.op.slice(0, -1)}${harden(node.args[1])}]`;
    case "call": {
      if (node.args[0] === "duration") return `duration(_short(${list(node.args[1])}))`;
      const call = `${node.args[0]}(${list(node.args[1])})`;
      return node.args[0] === "double" ? `_finite(${call})` : call;
    }
    case "rcall": {
      const [method, receiver, parameters] = node.args;
      return `${harden(receiver)}.${method === "matches" ? "_matches" : method}(${list(parameters)})`;
    }
    case "list":
      return `[${list(node.args)}]`;
    case "map":
      return `{${node.args.map(([key, value]) => `${harden(key)}: ${harden(value)}`).join(", ")}}`;
    case "?:":
      return `(${harden(node.args[0])} ? ${harden(node.args[1])} : ${harden(node.args[2])})`;
    case "!_":
    case "-_":
      return `(${node.op[0]}${harden(node.args)})`;
    default:
      return binary(node.op, node.args[0], node.args[1]);
  }
}

function binary(operator: string, left: ASTNode, right: ASTNode): string {
  if (ARITHMETIC_OPERATORS.includes(operator))
    return `(_operand(${harden(left)}) ${operator} ${harden(right)})`;
  // Otherwise `facts.blocked == true` is quietly false for "true", 1 and null.
  if (["==", "!="].includes(operator) && (isFlag(left) || isFlag(right))) {
    return `(_flag(${harden(left)}) ${operator} _flag(${harden(right)}))`;
  }
  return `(${harden(left)} ${operator} ${harden(right)})`;
}

function isFlag(node: ASTNode): boolean {
  return node.op === "value" && typeof node.args === "boolean";
}

function list(nodes: readonly ASTNode[]): string {
  return nodes.map(harden).join(", ");
}
