// The tests' shop, with what cards and forms need: a second review, every type of input, and room for floods.
import { shopPolicy as basePolicy, refund as baseRefund } from "../../support/shop.ts";

const TOOLS = {
  update_ticket: {
    risk: "write",
    args: {
      note: { type: "string", editable: true },
      state: { type: "enum", values: ["open", "closed"], editable: true },
      urgent: { type: "boolean", editable: true },
      seats: { type: "integer", editable: true },
      tags: { type: "list", items: { type: "string" }, editable: true },
      cc: { type: "string", optional: true, editable: true },
    },
  },
  anything: { risk: "write", summary: "Do {args.what} for {user}" },
};

/** As text. `reviews` are merged into its own, by name; any other key replaces the shop's. */
export function shopPolicy({ reviews = {}, ...rest } = {}) {
  const policy = basePolicy();
  Object.assign(policy.tools, TOOLS);
  policy.tools.refund_order.rules.push({
    ask: "args.amount_inr > 5000",
    review: "security",
    reason: "a very large refund",
  });
  Object.assign(policy.agents.support, {
    tools: Object.keys(policy.tools),
    guard: { action: "log", block_entities: [] },
    max_pending: { run: 1000, agent: 10_000 },
    budget: { run: { steps: 2 } },
  });
  policy.reviews.default.users = ["U0MEERA", "U0KIRAN", "U0ASHA"];
  policy.reviews.security = { channel: "C0SECURITY", users: ["U0SAM"], expires_after: "1h" };
  for (const [name, review] of Object.entries(reviews))
    policy.reviews[name] = { ...policy.reviews[name], ...review };
  return JSON.stringify({ ...policy, ...rest });
}

let runs = 0;

/** In a run of its own, by which its card is found, and on an order large enough to reach the second review. */
export function refund(amount = 1200, more = {}) {
  const order = { owner: more.user ?? "asha", amount_inr: 10_000 };
  return baseRefund(amount, { run_id: `refund-${++runs}`, facts: { order }, ...more });
}
