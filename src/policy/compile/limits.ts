import { currencyOf, formatNumber, fromMillionths, MILLION, parseAmount, toUnits } from "../amounts.ts";
import { compileExpression, type Expression } from "../cel/expression.ts";
import type { Place } from "../file/place.ts";
import type { LimitFile } from "../file/tool-schema.ts";
import type { Limit, Review, Tool } from "../types.ts";
import { checkDefined } from "./names.ts";
import type { OpenTool } from "./tools.ts";

/** Compiles each limit against each of its tools, since their arguments differ, and adds it to them. */
export function addLimits(
  files: readonly LimitFile[],
  tools: ReadonlyMap<string, OpenTool>,
  reviews: ReadonlyMap<string, Review>,
  place: Place,
): void {
  const names = new Set<string>();
  for (const [index, file] of files.entries()) {
    const here = place.at(index);
    if (names.has(file.name))
      here.at("name").fail(`two limits are named ${file.name}`, "totals are kept by name");
    names.add(file.name);
    if (file.ask_above === undefined && file.deny_above === undefined)
      here.fail(`${file.name} needs ask_above or deny_above`);

    const currencies = new Set<string>();
    for (const name of new Set(file.tools)) {
      checkDefined("tool", name, tools, here.at("tools"));
      const tool = tools.get(name);
      if (!tool) continue;
      const limit = compileLimit(file, tool, here);
      checkDefined(
        "review",
        limit.askAbove === null ? file.review : limit.review,
        reviews,
        here.at("review"),
      );
      if (limit.sum?.field?.currency) currencies.add(limit.sum.field.currency);
      tool.limits.push(limit);
    }
    if (currencies.size > 1)
      here
        .at("sum")
        .fail(`${file.name} adds ${[...currencies].join(" to ")}`, "use one limit for each currency");
  }
}

function compileLimit(file: LimitFile, tool: Tool, place: Place): Limit {
  const sum = file.sum === undefined ? null : compileExpression(file.sum, tool, place.at("sum"), "number");
  const askAbove = compileThreshold(file.ask_above, tool, place.at("ask_above"));
  const denyAbove = compileThreshold(file.deny_above, tool, place.at("deny_above"));
  if (typeof askAbove === "bigint" && typeof denyAbove === "bigint" && askAbove > denyAbove) {
    place.at("ask_above").fail(`${file.name} has an ask_above over its deny_above, so nobody would be asked`);
  }
  return {
    name: file.name,
    window: file.window,
    review: file.review ?? tool.review,
    field: sum?.path?.[0] === "args" ? sum.path[1] : undefined,
    format: formatterFor(sum),
    sum,
    per: [file.per ?? []].flat().map((source) => compileExpression(source, tool, place.at("per"))),
    askAbove,
    denyAbove,
  };
}

function compileThreshold(written: number | string | undefined, tool: Tool, place: Place): Limit["askAbove"] {
  if (written === undefined) return null;
  if (typeof written === "string" && !/^[-+]?[\d.,\s]+$/.test(written))
    return compileExpression(written, tool, place, "number");
  const amount = typeof written === "number" ? written : parseAmount(written);
  if (typeof amount === "number" && amount >= 0) return toUnits(amount, 6);
  place.fail(`${written} ${typeof amount === "number" ? "must not be negative" : amount.error}`);
  return null;
}

function formatterFor(sum: Expression | null): Limit["format"] {
  if (!sum)
    return (amount) => `${formatNumber(fromMillionths(amount))} ${amount === MILLION ? "call" : "calls"}`;
  const format = sum.field?.currency ? currencyOf(sum.field.currency).format : formatNumber;
  return (amount) => format(fromMillionths(amount));
}
