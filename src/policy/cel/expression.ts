import { EvaluationError, type ParseResult } from "@marcbachmann/cel-js";
import { isObject, type Json, type JsonObject } from "../../json/value.ts";
import type { Place } from "../file/place.ts";
import { suggest } from "../near.ts";
import type { Field } from "../types.ts";
import { ARITHMETIC_OPERATORS, environment, OWN_ERROR, VARIABLES } from "./environment.ts";
import { harden } from "./harden.ts";
import {
  checkReferences,
  type Declared,
  descendants,
  fieldAt,
  type Kind,
  kindOf,
  pathOf,
} from "./references.ts";

export interface Scope {
  agent: string;
  tool: string;
  /** Undefined leaves the name unbound, so that nothing can equal it. */
  user: string | undefined;
  args: JsonObject;
  facts: JsonObject;
  /** Milliseconds since the epoch. */
  now: number | undefined;
}

/** Why an expression has no value, in the policy's words alone: the library's messages quote values. */
export class Failure {
  constructor(readonly cause: string) {}
}

export interface Expression {
  source: string;
  /** Set where the expression only names a value. */
  path: readonly string[] | undefined;
  field: Field | undefined;
  variables: ReadonlySet<string>;
  /** Gives a `Failure` instead of throwing. */
  run(scope: Scope): unknown;
}

const LONGEST_SOURCE = 10_000;
const NO_USER = "the call has no user";
const CEL_KINDS: Record<string, Kind> = {
  bool: "boolean",
  int: "number",
  uint: "number",
  double: "number",
  string: "string",
};

/** Compiles `source`, or reports why not. `wanted` refuses a result that is known to be of another kind. */
export function compileExpression(source: string, tool: Declared, place: Place, wanted?: Kind): Expression {
  try {
    if (source.length > LONGEST_SOURCE) throw new RangeError("it is longer than 10,000 characters");
    const written = environment.parse(source);
    const { type = "dyn", error } = written.check();
    if (error) throw error;
    checkReferences(written.ast, tool, place);
    const kind = type === "dyn" ? kindOf(written.ast, tool) : (CEL_KINDS[type] ?? type);
    if (wanted === "boolean" && !kind && ARITHMETIC_OPERATORS.includes(written.ast.op)) {
      place.fail(`"${source}" gives a sum, not true or false`);
    } else if (wanted && kind && kind !== wanted) {
      place.fail(
        `"${source}" gives a ${kind}, not ${wanted === "boolean" ? "true or false" : `a ${wanted}`}`,
      );
    }
    const path = pathOf(written.ast);
    const variables = new Set(
      descendants(written.ast).flatMap((node) => (node.op === "id" ? [node.args] : [])),
    );
    const isPlain = path && path[0] !== "now" && Object.hasOwn(VARIABLES, path[0] ?? "");
    const run = isPlain ? reader(path) : runner(environment.parse(harden(written.ast)), variables.has("now"));
    return { source, path, field: fieldAt(path, tool), variables, run };
  } catch (error) {
    if (error instanceof Error && error.name === "PolicyError") throw error;
    const { summary, message } = error as Error & { summary?: string };
    place.fail(
      `the expression does not compile: ${summary ?? message}`,
      advise(source, summary ?? message, tool),
    );
    return {
      source,
      path: undefined,
      field: undefined,
      variables: new Set(),
      run: () => new Failure(message),
    };
  }
}

function advise(source: string, cause: string, tool: Declared): string | undefined {
  const variable = /^Unknown variable: (\w+)/.exec(cause)?.[1];
  if (variable) {
    return tool.args?.has(variable)
      ? `did you mean args.${variable}?`
      : suggest(variable, Object.keys(VARIABLES));
  }
  if (/[“”‘’]/.test(source)) return "use straight quotes";
  if (/\d,\d/.test(source)) return "in an expression, write numbers without commas";
  if (/\b(?:and|or|not)\b/i.test(source)) return "CEL writes and, or, not as &&, ||, !";
  if (/[^=!<>]=[^=]/.test(source)) return "compare with ==";
  return "expressions are CEL, such as args.amount > 500";
}

/** Most sums, keys and inserts only name a value, which needs no interpreter. */
function reader(path: readonly string[]): Expression["run"] {
  const missing = path.map((_key, index) => {
    const name = path.slice(0, index + 1).join(".");
    return new Failure(name === "user" ? NO_USER : `${name} is missing`);
  });
  return (scope) => {
    let value: unknown = scope;
    let index = 0;
    for (const key of path) {
      value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
      if (value === undefined) return missing[index];
      index++;
    }
    return value;
  };
}

function runner(program: ParseResult, usesTime: boolean): Expression["run"] {
  const { error: invalid } = program.check();
  if (invalid) throw invalid;
  return (scope) => {
    const context = usesTime && scope.now !== undefined ? { ...scope, now: new Date(scope.now) } : scope;
    try {
      return program(context);
    } catch (error) {
      if (error instanceof EvaluationError && error.code !== "unsupported_type") return explain(error);
    }
    // The library tells types apart by `.constructor`, so data with that key must be handed over as Maps.
    try {
      return program({ ...context, args: asMaps(scope.args), facts: asMaps(scope.facts) });
    } catch (error) {
      return explain(error);
    }
  };
}

function asMaps(value: Json): unknown {
  if (Array.isArray(value)) return value.map(asMaps);
  return isObject(value)
    ? new Map(Object.entries(value).map(([key, member]) => [key, asMaps(member)]))
    : value;
}

function explain(error: unknown): Failure {
  if (!(error instanceof EvaluationError)) return new Failure("a value is not of the form that it expects");
  if (error.code === OWN_ERROR) return new Failure(error.summary);
  const name = error.node && pathOf(error.node)?.join(".");
  if (name === "user") return new Failure(NO_USER);
  if (error.code === "no_such_key") return new Failure(`${name ?? "a key that it reads"} is missing`);
  // These name types and operators only.
  if (error.code === "no_such_overload")
    return new Failure(`its values do not fit together (${error.summary})`);
  return new Failure(error.code.replaceAll("_", " "));
}
