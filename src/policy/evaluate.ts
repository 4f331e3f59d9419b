import { Failure, type Scope } from "./cel/expression.ts";
import { checkMembers } from "./fields/check.ts";
import { type Findings, newFindings } from "./fields/findings.ts";
import { inline } from "./format.ts";
import { measureLimit } from "./limit-use.ts";
import type { Ask, LimitUse, Policy, Rule, Tool, ToolCall, Verdict } from "./types.ts";

/** Judges one call by the policy alone. Kills, the guard, budgets and running totals are the ledger's. */
export function evaluate(policy: Policy, call: ToolCall): Verdict {
  const tool = policy.tools.get(call.tool);
  if (!tool || !policy.agents.get(call.agent)?.tools.has(call.tool)) {
    const reason = `${inline(call.tool)} is not a tool that ${call.agent} may use`;
    return { effect: "deny", code: "unknown_tool", rule: "tools", reason };
  }
  try {
    const verdict = judge(tool, call);
    if (verdict.effect !== "ask" || verdict.asks.every((ask) => policy.reviews.has(ask.review)))
      return verdict;
    const reason = `${tool.name} needs a review, and the policy names nobody to give it`;
    return { effect: "deny", code: "rule_error", rule: "reviews", reason };
  } catch {
    return {
      effect: "deny",
      code: "rule_error",
      rule: "policy",
      reason: "the policy could not be applied to this call",
    };
  }
}

function judge(tool: Tool, call: ToolCall): Verdict {
  const findings = newFindings(true);
  const refusal = checkTypes(tool, call, findings);
  if (refusal) return refusal;

  const shown = shownScope(call);
  const asks: Ask[] = findings.asks.map(({ rule, reason }) => ({ review: tool.review, rule, reason }));
  let allowing: Rule | undefined;
  // Every rule runs, since one that fails denies whatever the others say.
  for (const rule of tool.rules) {
    const matched = rule.condition.run(call);
    if (matched === false) continue;
    if (matched !== true) return ruleError(rule, matched);
    if (rule.effect === "deny")
      return { effect: "deny", code: "rule", rule: rule.label, reason: rule.reason(shown) };
    if (rule.effect === "ask")
      asks.push({ review: rule.review, rule: rule.label, reason: rule.reason(shown) });
    else allowing ??= rule;
  }

  const limits: LimitUse[] = [];
  for (const limit of tool.limits) {
    const use = measureLimit(limit, call, shown);
    if ("effect" in use) return use;
    limits.push(use);
  }

  if (asks.length > 0) return { effect: "ask", asks, limits };
  if (allowing) return { effect: "allow", rule: allowing.label, reason: allowing.reason(shown), limits };
  return withNoMatch(tool, findings, limits);
}

function checkTypes(tool: Tool, call: ToolCall, findings: Findings): Verdict | undefined {
  const badArgument = tool.args && checkMembers(tool.args, call.args, call.shown.args, findings);
  if (badArgument)
    return { effect: "deny", code: "invalid_args", rule: "args", reason: badArgument, field: findings.field };
  if (findings.denial) return { effect: "deny", code: "rule", ...findings.denial };
  if (!tool.facts) return undefined;

  findings.closed = false;
  const badFact = checkMembers(tool.facts, call.facts, call.shown.facts, findings);
  if (badFact) return { effect: "deny", code: "rule_error", rule: "facts", reason: badFact };
  const { denial } = findings as Findings;
  return denial && { effect: "deny", code: "rule", rule: denial.rule, reason: denial.reason };
}

/** The call itself when nothing in it is masked. */
function shownScope(call: ToolCall): Scope {
  const { user, args, facts } = call.shown;
  return user === call.user && args === call.args && facts === call.facts
    ? call
    : { ...call, user, args, facts };
}

function ruleError(rule: Rule, result: unknown): Verdict {
  const cause = result instanceof Failure ? result.cause : "it gives neither true nor false";
  const reason = `the rule "${rule.label}" could not be checked: ${cause}`;
  return { effect: "deny", code: "rule_error", rule: rule.label, reason };
}

const RISK_ASKS = {
  write: "changes data",
  destructive: "is destructive",
  money: "moves money, and this call's amounts are not all under an ask_above",
  external: "reaches outside, and this call's destinations are not all on an allowed list",
};

function withNoMatch(tool: Tool, findings: Findings, limits: readonly LimitUse[]): Verdict {
  const allow = (rule: string, reason: string): Verdict => ({ effect: "allow", rule, reason, limits });
  const ask = (rule: string, reason: string): Verdict => ({
    effect: "ask",
    asks: [{ review: tool.review, rule, reason }],
    limits,
  });

  if (tool.otherwise === "allow") return allow("otherwise", "no rule objects to this call");
  if (tool.otherwise === "ask")
    return ask("otherwise", `no rule allows this ${tool.name} call without a review`);
  if (tool.otherwise === "deny") {
    return {
      effect: "deny",
      code: "rule",
      rule: "otherwise",
      reason: `no rule allows this ${tool.name} call`,
    };
  }
  if (tool.risk === "read") return allow("risk", "the tool only reads");
  const isBounded = findings.boundedMoney || (findings.boundedNumber && !tool.takesMoney);
  if (tool.risk === "money" && isBounded && !findings.openMoney) {
    return allow("risk", "the amount is small enough to need no review");
  }
  if (tool.risk === "external" && findings.listedDestination && !findings.openDestination)
    return allow("risk", "the destination is on the allowed list");
  return ask("risk", `${tool.name} ${RISK_ASKS[tool.risk]}`);
}
