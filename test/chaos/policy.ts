// The policy of a fault run, and beside it what that policy means, worked out without the product's help.
import { hashKey } from "../../src/policy/keys.ts";

export const ASK_ABOVE = 500;
export const DENY_ABOVE = 900;
export const RUPEES_PER_ORDER = 1500;
export const REFUNDS_PER_USER = 22;
/** For each tree of the billing agent's runs. */
export const BUDGET = { steps: 3, calls: 7 };
export const EXPIRES_MS = 5000;
export const CLAIM_WITHIN_MS = 3000;

/** Operators by name. Olga reviews nothing, and tries anyway. */
export const PEOPLE = { meera: "U0MEERA", kiran: "U0KIRAN", omar: "U0OMAR", olga: "U0OWNER" };
export const REVIEWERS = [PEOPLE.meera, PEOPLE.kiran, PEOPLE.omar];
export const EMPTY_GROUP = { id: "S0NOBODY", handle: "nobody", members: [] };

/** How many reviewers a payment needs once it is asked about. Nobody may answer `orphan`. */
const QUORUM = { refund: 1, wire: 2, orphan: Number.POSITIVE_INFINITY };

export const keyOf = (name) => `fault-run-key-of-${name}`;

export function policy() {
  const keys = (name) => [hashKey(keyOf(name))];
  const tools = ["lookup", "refund", "wire", "orphan"];
  const args = {
    ref: { type: "string" },
    order_id: { type: "string" },
    note: { type: "string", optional: true },
  };
  const rules = [{ deny: "facts.order.owner != user", reason: "not their order" }];
  const amount_inr = { type: "money", currency: "INR", deny_above: DENY_ABOVE, editable: true };
  const summary = "Pay {args.amount_inr} ref {args.ref}";
  const alwaysAsked = (review) => ({
    risk: "destructive",
    review,
    summary,
    args: { ...args, amount_inr },
    rules,
  });
  const review = { channel: "C0APPROVALS", expires_after: `${EXPIRES_MS / 1000}s` };
  return {
    claim_within: `${CLAIM_WITHIN_MS / 1000}s`,
    agents: {
      support: { keys: keys("support"), tools, guard: { action: "log" } },
      billing: { keys: keys("billing"), tools, guard: { action: "block" }, budget: { run: BUDGET } },
    },
    operators: Object.fromEntries(
      Object.entries(PEOPLE).map(([name, slack_user]) => [name, { keys: keys(name), slack_user }]),
    ),
    on_call: { channel: "C0ONCALL", users: [PEOPLE.omar] },
    reviews: {
      default: { ...review, users: REVIEWERS },
      pair: { ...review, users: REVIEWERS, quorum: QUORUM.wire },
      nobody: { ...review, groups: [EMPTY_GROUP.id] },
    },
    tools: {
      lookup: { risk: "read", args, rules },
      refund: {
        risk: "money",
        summary,
        args: { ...args, amount_inr: { ...amount_inr, ask_above: ASK_ABOVE } },
        rules,
      },
      wire: alwaysAsked("pair"),
      orphan: alwaysAsked("nobody"),
    },
    limits: [
      {
        name: "refunds per order",
        tools: ["refund"],
        sum: "args.amount_inr",
        per: "args.order_id",
        deny_above: RUPEES_PER_ORDER,
      },
      { name: "refunds per user", tools: ["refund"], per: "user", deny_above: REFUNDS_PER_USER },
    ],
  };
}

/** Why no state of the service may lead to `allow` for this request, if that is so. */
export function forbidden({ tool, args, facts, user }) {
  if (tool !== "lookup" && !(tool in QUORUM)) return "an unknown tool";
  if (facts?.order === undefined) return "a missing fact";
  if (facts.order.owner !== user) return "another user's order";
  if (tool === "lookup") return undefined;
  if (typeof args.amount_inr !== "number") return "a bad argument";
  return args.amount_inr > DENY_ABOVE ? "too large an amount" : undefined;
}

export function approvalsNeeded({ tool, args }) {
  if (tool === "lookup" || (tool === "refund" && args.amount_inr <= ASK_ABOVE)) return 0;
  return QUORUM[tool];
}
