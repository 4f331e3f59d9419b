import { hash } from "node:crypto";

export const AGENT_KEY = ["slack", "tests", "agent"].join("-");
export const OPERATOR_KEY = ["slack", "tests", "operator"].join("-");

const keys = (key) => [`sha256:${hash("sha256", key)}`];

/** A shop's policy. `reviews` are merged into its own, by name. JSON is YAML too. */
export function shopPolicy({ reviews = {}, ...rest } = {}) {
  const own = {
    default: { channel: "C0APPROVALS", users: ["U0MEERA", "U0KIRAN", "U0ASHA"], expires_after: "1h" },
    security: { channel: "C0SECURITY", users: ["U0SAM"], expires_after: "1h" },
  };
  const names = Object.keys({ ...own, ...reviews });
  return JSON.stringify({
    version: 1,
    agents: {
      support: {
        keys: keys(AGENT_KEY),
        owner: "U0OWNER",
        tools: ["refund_order", "delete_account", "update_ticket", "anything"],
        guard: { action: "log", block_entities: [] },
        max_pending: { run: 1000, agent: 10_000 },
        budget: { run: { steps: 2 } },
      },
    },
    operators: { omar: { keys: keys(OPERATOR_KEY), slack_user: "U0OMAR" } },
    on_call: { channel: "C0ONCALL", users: ["U0OMAR"] },
    reviews: Object.fromEntries(names.map((name) => [name, { ...own[name], ...reviews[name] }])),
    tools: {
      refund_order: {
        risk: "money",
        summary: "Refund {args.amount_inr} to {user} for order {args.order_id}",
        args: {
          order_id: { type: "string" },
          amount_inr: { type: "money", currency: "INR", ask_above: 500, deny_above: 20_000, editable: true },
        },
        rules: [
          { deny: "args.amount_inr > facts.order.amount_inr", reason: "refund larger than the order" },
          { ask: "args.amount_inr > 5000", review: "security", reason: "a very large refund" },
        ],
      },
      delete_account: {
        risk: "destructive",
        summary: "Delete the account of {args.account}",
        args: { account: { type: "string" } },
      },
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
    },
    ...rest,
  });
}

export const refund = (amount = 1200, more = {}) => ({
  user: "asha",
  tool: "refund_order",
  args: { order_id: "A100", amount_inr: amount },
  facts: { order: { owner: "asha", amount_inr: 10_000 } },
  ...more,
});
