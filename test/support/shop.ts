// The policy and the calls that most tests use: a shop's support agent.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { hashKey } from "../../src/policy/keys.ts";

export const KEYS = {
  support: "test-agent-key",
  billing: "other-agent-key",
  omar: "test-operator-key",
  meera: "meera-key",
};

/** The path of a file in ../shared, or undefined, with a note that its tests are skipped. */
export function shared(name) {
  const path = fileURLToPath(new URL(`../../../shared/${name}`, import.meta.url));
  if (existsSync(path)) return path;
  console.warn(`Skipped the tests that need ../shared/${name}, which is absent.`);
  return undefined;
}

/** A new object each time. `change` may alter it. */
export function shopPolicy(change = () => {}) {
  const tools = ["get_order_status", "refund_order", "send_email", "delete_account", "note"];
  const theirs = { deny: "facts.order.owner != user", reason: "{args.order_id} is not an order of {user}" };
  const policy = {
    version: 1,
    models: { small: { input_usd_per_million: 0.5, output_usd_per_million: 2 } },
    agents: {
      support: { keys: [hashKey(KEYS.support)], owner: "U0OWNER", tools: [...tools] },
      billing: { keys: [hashKey(KEYS.billing)], tools: [...tools] },
    },
    operators: {
      omar: { keys: [hashKey(KEYS.omar)], slack_user: "U0OMAR" },
      meera: { keys: [hashKey(KEYS.meera)], slack_user: "U0MEERA" },
    },
    on_call: { channel: "C0ONCALL", users: ["U0OMAR"] },
    reviews: {
      default: { channel: "C0APPROVALS", users: ["U0MEERA", "U0KIRAN", "U0OMAR"], expires_after: "1h" },
    },
    tools: {
      get_order_status: { risk: "read", args: { order_id: { type: "string" } }, rules: [{ ...theirs }] },
      refund_order: {
        risk: "money",
        summary: "Refund {args.amount_inr} to {user} for order {args.order_id}",
        args: {
          order_id: { type: "string" },
          amount_inr: { type: "money", currency: "INR", ask_above: 500, deny_above: 20000, editable: true },
        },
        rules: [
          { ...theirs },
          { deny: "args.amount_inr > facts.order.amount_inr", reason: "more than the order cost" },
        ],
      },
      send_email: {
        risk: "external",
        args: {
          to: { type: "email", allowed_domains: ["acme.com"] },
          body: { type: "string", editable: true },
        },
      },
      delete_account: { risk: "destructive", args: { account: { type: "string" } } },
      note: { risk: "read" },
    },
  };
  change(policy);
  return policy;
}

let calls = 0;

/** A request with a new call id in the run `run-1`, allowed as it stands. */
export function note(rest = {}) {
  calls += 1;
  return { run_id: "run-1", call_id: `call_${calls}`, tool: "note", args: {}, ...rest };
}

/** Asha's refund on her ₹1,200 order A100: allowed up to ₹500 and asked above. */
export function refund(amount_inr = 1200, rest = {}) {
  const facts = { order: { owner: rest.user ?? "asha", amount_inr: 1200 } };
  return note({ user: "asha", tool: "refund_order", args: { order_id: "A100", amount_inr }, facts, ...rest });
}
