import { compileExpression } from "../cel/expression.ts";
import type { Declared } from "../cel/references.ts";
import { compileTemplate } from "../cel/template.ts";
import type { Place } from "../file/place.ts";
import type { RuleFile, ToolFile } from "../file/tool-schema.ts";
import type { Field, Limit, Review, Rule, Tool } from "../types.ts";
import { compileFields, leavesOf } from "./fields.ts";
import { compileLookup } from "./lookups.ts";
import { checkDefined } from "./names.ts";

type Reviews = ReadonlyMap<string, Review>;

/** A tool whose limits are still being added. */
export type OpenTool = Tool & { limits: Limit[] };

const DEFAULT_REASONS = {
  deny: "denied by the rule",
  ask: "needs a review by the rule",
  allow: "allowed by the rule",
};

export function compileTool(name: string, file: ToolFile, reviews: Reviews, place: Place): OpenTool {
  const args = file.args ? compileFields(file.args, "", place.at("args")) : null;
  const facts = file.facts ? compileFields(file.facts, "facts.", place.at("facts")) : null;
  const declared: Declared = { name, args, facts };
  const review = file.review ?? "default";
  checkDefined("review", file.review, reviews, place.at("review"));
  const rules = file.rules.map((rule, index) =>
    compileRule(rule, declared, review, reviews, place.at("rules", index)),
  );

  const asksByDefault = (file.otherwise ?? (file.risk === "read" ? "allow" : "ask")) === "ask";
  const asksNobody = (rule: Rule): boolean => rule.effect === "ask" && !reviews.has(rule.review);
  if ((asksByDefault && !reviews.has(review)) || rules.some(asksNobody)) {
    place.warn(`a ${name} call that needs a review will be denied`, "define reviews.default");
  }
  if (!file.otherwise) warnOfUnbounded(file.risk, leavesOf(args), place.at("args"));
  return {
    ...declared,
    risk: file.risk,
    exempt: new Map(
      Object.entries(file.args ?? {}).flatMap(([arg, { exempt }]) => (exempt ? [[arg, exempt]] : [])),
    ),
    lookups: Object.entries(file.lookups).map(([fact, lookup]) =>
      compileLookup(fact, lookup, declared, place.at("lookups", fact)),
    ),
    takesMoney: [...leavesOf(args), ...leavesOf(facts)].some((field) => field.type === "money"),
    summary: file.summary === undefined ? null : compileTemplate(file.summary, declared, place.at("summary")),
    review,
    otherwise: file.otherwise ?? null,
    rules,
    limits: [],
  };
}

/** Every call that carries an unbounded `tip` or `cc` is asked about, which is seldom what was meant. */
function warnOfUnbounded(risk: Tool["risk"], args: Field[], place: Place): void {
  if (risk !== "money" && risk !== "external") return;
  const types = risk === "money" ? ["money"] : ["email", "url"];
  const alike = args.filter((field) => types.includes(field.type));
  const isBounded = (field: Field): boolean => (field.askAbove ?? field.hosts) !== undefined;
  const bounded = alike.find(isBounded);
  if (!bounded) return;
  const bound = risk === "money" ? "ask_above" : "list of allowed destinations";
  for (const { label } of alike.filter((field) => !isBounded(field))) {
    place.warn(`${label} has no ${bound}, unlike ${bounded.label}`, "give it one, or set otherwise");
  }
}

function compileRule(
  file: RuleFile,
  tool: Declared,
  toolReview: string,
  reviews: Reviews,
  place: Place,
): Rule {
  const effects = (["deny", "ask", "allow"] as const).filter((effect) => file[effect] !== undefined);
  const [effect = "deny"] = effects;
  if (effects.length !== 1)
    place.fail("a rule needs exactly one of deny, ask and allow", "start each rule with a dash");
  if (file.review !== undefined && effect !== "ask")
    place.at("review").fail("only an ask rule takes a review");
  checkDefined("review", file.review, reviews, place.at("review"));

  const source = String(file[effect] ?? true).trim();
  const label = file.name ?? source.replace(/\s+/g, " ");
  const defaultReason = `${DEFAULT_REASONS[effect]} "${label}"`;
  return {
    effect,
    label,
    condition: compileExpression(source, tool, place.at(effect), "boolean"),
    reason:
      file.reason === undefined
        ? () => defaultReason
        : compileTemplate(file.reason, tool, place.at("reason")),
    review: file.review ?? toolReview,
  };
}
