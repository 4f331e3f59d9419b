import { posix } from "node:path";
import { Environment, EvaluationError } from "@marcbachmann/cel-js";
import { RE2JS } from "re2js";

export const VARIABLES = {
  args: "dyn",
  facts: "dyn",
  user: "string",
  agent: "string",
  tool: "string",
  now: "google.protobuf.Timestamp",
};

/** Marks errors whose message is ours, and so is known to hold no value. */
export const OWN_ERROR = "countersign";

// Only literals from policy files get here, so it cannot grow with traffic.
const patterns = new Map<string, RE2JS>();

export function compilePattern(source: string): RE2JS {
  const pattern = patterns.get(source) ?? RE2JS.compile(source);
  patterns.set(source, pattern);
  return pattern;
}

function refuse(message: string): never {
  throw new EvaluationError({ code: OWN_ERROR, message });
}

/** NaN compares false with everything, which would switch a deny rule off. */
function finite(value: number): number {
  return Number.isFinite(value) ? value : refuse("its arithmetic gives no finite number");
}

/** Drops the binary noise past the 15 digits of the largest number involved: 0.1 + 0.2 is 0.3. */
function tidy(result: number, largest: number): number {
  if (Number.isInteger(finite(result))) return result;
  const decimals = 14 - Math.floor(Math.log10(Math.max(largest, Math.abs(result))));
  return decimals < 0 || decimals > 100 ? result : Number(result.toFixed(decimals));
}

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => tidy(a + b, Math.max(Math.abs(a), Math.abs(b))),
  "-": (a, b) => tidy(a - b, Math.max(Math.abs(a), Math.abs(b))),
  "*": (a, b) => tidy(a * b, 0),
  "/": (a, b) => tidy(a / b, 0),
  "%": (a, b) => tidy(a % b, Math.abs(a)),
};

export const ARITHMETIC_OPERATORS = Object.keys(ARITHMETIC);

/** The library's double arithmetic cannot be overridden, so a double on the left is wrapped in this. */
class Decimal {
  constructor(readonly value: number) {}
}

function createEnvironment(): Environment {
  const environment = new Environment({ homogeneousAggregateLiterals: false })
    .registerType("Decimal", Decimal)
    .registerFunction("host(string): string", (url: string) => new URL(url).hostname)
    .registerFunction("cleanPath(string): string", (path: string) =>
      posix.join(path, ".").replace(/(?<=.)\/$/, ""),
    )
    .registerFunction("_operand(dyn): dyn", (value) =>
      typeof value === "number" ? new Decimal(value) : value,
    )
    .registerFunction("_finite(double): double", finite)
    .registerFunction("_flag(dyn): bool", (value) =>
      typeof value === "boolean" ? value : refuse("it compares true or false with another kind of value"),
    )
    .registerFunction("string._matches(string): bool", (text: string, pattern: string) =>
      compilePattern(pattern).matcher(text).find(),
    )
    // The library's reader of durations takes cubic time on a long run of digits.
    .registerFunction("_short(dyn): dyn", (value) =>
      value?.length > 64 ? refuse("a duration is too long") : value,
    )
    .registerOperator("int == double", (a, b) => Number(a) === b)
    .registerOperator("double % double: double", (a, b) => a % b);
  for (const [name, type] of Object.entries(VARIABLES)) environment.registerVariable(name, type);
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    const mixed = (a: Decimal | number | bigint, b: number | bigint): number =>
      apply(a instanceof Decimal ? a.value : Number(a), Number(b));
    for (const [left, right] of [
      ["int", "double"],
      ["double", "int"],
      ["Decimal", "int"],
      ["Decimal", "double"],
    ]) {
      environment.registerOperator(`${left} ${operator} ${right}: double`, mixed);
    }
  }
  return environment;
}

export const environment = createEnvironment();
