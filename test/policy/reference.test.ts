import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { summarize } from "../../src/policy/describe.ts";
import { judgeLimit } from "../../src/policy/judge-limit.ts";
import { hashKey } from "../../src/policy/keys.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { decide, reasonOf } from "./support.ts";

const REFERENCE = "../shared/support-policy.yaml";
const TASKS = "../shared/cases/retail-tasks.jsonl";
const ORDERS = { A100: { owner: "asha", amount_inr: 1200 }, B200: { owner: "ravi", amount_inr: 300 } };

function ask(policy, user, tool, args) {
  const order = ORDERS[args.order_id];
  return decide(policy, { agent: "support", user, tool, args, facts: order ? { order } : {} });
}

const refund = (amount_inr, order_id = "A100") => ["refund_order", { order_id, amount_inr }];
const email = (to, extra = {}) => ["send_email", { to, body: "Hello", ...extra }];

describe.skipIf(!existsSync(REFERENCE))(`the reference policy (skipped without ${REFERENCE})`, () => {
  test.each([
    ["asha", "get_order_status", { order_id: "A100" }, "allow", "only reads"],
    ["asha", ...refund(1200), "ask", "amount_inr is ₹1,200, and more than ₹500 needs a review"],
    ["ravi", ...refund(300, "B200"), "allow", "small enough"],
    ["asha", ...refund(300, "B200"), "rule", "asha does not own B200"],
    ["asha", ...refund(5000), "rule", "refund larger than the order"],
    ["asha", ...refund(20_000.01), "rule", "₹20,000.01, over the limit of ₹20,000"],
    ["asha", ...email("x@evil.com"), "rule", "evil.com, which is not allowed"],
    ["asha", "drop_table", {}, "unknown_tool", "drop_table is not a tool"],
    ["asha", "delete_account", { account: "asha" }, "ask", "destructive"],
    ["asha", "delete_account", { account: "ravi" }, "rule", "asha may only delete their own account"],
    ["asha", ...refund(-100), "invalid_args", "amount_inr must be more than zero"],
    ["asha", ...refund(0), "invalid_args", "amount_inr must be more than zero"],
    ["asha", "refund_order", { order_id: "A100" }, "invalid_args", "amount_inr is missing"],
    ["asha", ...refund("100"), "invalid_args", "must be a number, not text"],
    ["asha", ...refund(100.001), "invalid_args", "at most 2 decimals"],
    [
      "asha",
      "refund_order",
      { ...refund(1)[1], currency: "USD" },
      "invalid_args",
      "currency is not an argument",
    ],
    ["asha", ...email("a@acme.com", { bcc: "x@evil.com" }), "invalid_args", "bcc is not an argument"],
    ["asha", ...refund(100, "Z999"), "rule_error", "facts.order is missing"],
    [undefined, ...refund(100), "rule_error", "the call has no user"],
    ["asha", ...email("x@evil.com,a@acme.com"), "rule", "evil.com"],
    ["asha", ...email('"a@acme.com" <x@evil.com>'), "rule", "evil.com"],
    ["asha", ...email("a@acme.com.evil.com"), "rule", "acme.com.evil.com"],
    ["asha", "constructor", {}, "unknown_tool", "constructor is not a tool"],
    ["asha", ...email("Asha <A@ACME.com>"), "allow", "allowed list"],
  ])("%s calls %s with %j: %s", async (user, tool, args, outcome, reason) => {
    const verdict = ask(await loadPolicy(REFERENCE), user, tool, args);
    expect(verdict.code ?? verdict.effect).toBe(outcome);
    expect(reasonOf(verdict)).toContain(reason);
  });

  test("four ₹400 refunds of a ₹1,200 order give allow, ask, ask, deny", async () => {
    const [use] = ask(await loadPolicy(REFERENCE), "asha", ...refund(400)).limits;
    expect([1n, 2n, 3n, 4n].map((times) => judgeLimit(use, times * use.amount))).toEqual([
      { effect: "allow" },
      { effect: "ask", reason: "refunds per order: this call makes ₹800, and more than ₹500 needs a review" },
      { effect: "ask", reason: expect.stringContaining("₹1,200") },
      { effect: "deny", reason: "refunds per order: this call makes ₹1,600, over the limit of ₹1,200" },
    ]);
  });

  test("it knows its keys and words a refund plainly", async () => {
    const policy = await loadPolicy(REFERENCE);
    expect(policy.keys.get(hashKey("test-agent-key"))).toEqual({ role: "agent", name: "support" });
    const [tool, args] = refund(1200);
    expect(summarize(policy, { agent: "support", tool, user: "asha", args, facts: {} })).toBe(
      "Refund ₹1,200 to asha for order A100",
    );
  });
});

test.skipIf(!existsSync(TASKS))(
  `the retail example judges every call as the data says (skipped without ${TASKS})`,
  async () => {
    const policy = await loadPolicy("examples/policies/retail.yaml");
    const tasks = readFileSync(TASKS, "utf8").trim().split("\n");
    const seen = { allow: 0, ask: 0, deny: 0 };
    for (const { user, calls } of tasks.map((line) => JSON.parse(line))) {
      for (const { tool, args, facts, refund } of calls) {
        const isForeign = "order_id" in args && facts?.order.owner !== user;
        const { effect } = decide(policy, { agent: "retail", user, tool, args, facts: { ...facts, refund } });
        expect(effect).toBe(isForeign ? "deny" : refund > 500 ? "ask" : "allow");
        seen[effect]++;
      }
    }
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
  },
);
