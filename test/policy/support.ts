import { stringify } from "yaml";
import { evaluate } from "../../src/policy/evaluate.ts";
import { PolicyError, parsePolicy } from "../../src/policy/load.ts";

export const SEEDED = { seed: 20_300_107, numRuns: 300 };

const reviewers = { channel: "C0REVIEW", users: ["U0ANA"] };

/** A policy in which the agent `bot` has the one tool `act`. */
export function policyWith(tool, rest = {}) {
  const reviews = { default: reviewers, finance: reviewers };
  return parsePolicy(
    stringify({ agents: { bot: { tools: ["act"] } }, reviews, tools: { act: tool }, ...rest }),
  );
}

export function decide(policy, given = {}) {
  const call = { agent: "bot", tool: "act", user: "lena", args: {}, facts: {}, now: 0, ...given };
  return evaluate(policy, {
    ...call,
    shown: { user: call.user, args: call.args, facts: call.facts, ...given.shown },
  });
}

export function reasonOf(verdict) {
  return verdict.reason ?? verdict.asks.map((ask) => ask.reason).join("; ");
}

/** The message with which `text` is refused, or null if it loads. */
export function refusalOf(text) {
  try {
    parsePolicy(text, "p.yaml");
    return null;
  } catch (error) {
    if (error instanceof PolicyError) return error.message;
    throw error;
  }
}
