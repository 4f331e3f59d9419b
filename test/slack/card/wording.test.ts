import { expect, test } from "vitest";
import { factsOf, reasonsOf } from "../../../src/slack/card/wording.ts";

const order = { type: "object", fields: new Map([["total", { type: "money", currency: "INR" }]]) };
const refund = { facts: new Map([["order", order]]), limits: [{ name: "per order", field: "amount" }] };
const policy = { tools: new Map([["refund", refund]]) };

test("a fact that is declared as money is written as money", () => {
  expect(factsOf(policy, { tool: "refund", facts: { order: { total: 1200, items: 1200 } } })).toEqual([
    ["order.total", "₹1,200"],
    ["order.items", "1200"],
  ]);
});

test.each([
  [1, "support", ["large"]],
  [2, "support", ["large", "large in all"]],
  [1, "finance", ["large", "large in all"]],
])("call %i on a total that %s reviews gives the reasons %j", (nth, review, reasons) => {
  const asks = [
    { review: "support", rule: "amount.ask_above", reason: "large" },
    { review, rule: "limit: per order", reason: "large in all" },
  ];
  const call = { tool: "refund", approval: { asks }, holds: [{ limit: "per order", nth }] };
  expect(reasonsOf(policy, call)).toEqual(reasons);
});
