import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openWorld, shared } from "../support/service.ts";

const path = shared("support-policy.yaml");
const ORDERS = { A100: { owner: "asha", amount_inr: 1200 }, B200: { owner: "ravi", amount_inr: 300 } };
let calls = 0;

function call(
  user,
  tool,
  args,
  facts = args.order_id in ORDERS ? { order: ORDERS[args.order_id] } : undefined,
) {
  calls += 1;
  return { run_id: `run-${calls}`, call_id: "call_1", user, tool, args, facts };
}

const refund = (user, order_id, amount_inr, more) =>
  call(user, "refund_order", { order_id, amount_inr, ...more });
const email = (to, more) => call("asha", "send_email", { to, body: "Hello", ...more });

describe.skipIf(!path)("the reference policy, through the service", () => {
  let world;
  beforeAll(async () => {
    world = await openWorld({ policy: readFileSync(path, "utf8") });
    return world.close;
  });
  afterAll(() => expect(world.slack.refusals).toEqual([]));

  test.each([
    ["asha reads A100", call("asha", "get_order_status", { order_id: "A100" }), "allow", /read/],
    ["asha refunds ₹1,200", refund("asha", "A100", 1200), "ask", /₹1,200.*₹500/],
    ["ravi refunds ₹300", refund("ravi", "B200", 300), "allow", /amount is small/],
    ["asha refunds B200", refund("asha", "B200", 300), "deny", /asha does not own B200/],
    ["asha refunds ₹5,000", refund("asha", "A100", 5000), "deny", /larger than the order/],
    ["an email to another domain", email("x@evil.com"), "deny", /evil\.com/],
    ["drop_table", call("asha", "drop_table", {}), "deny", /drop_table/],
    ["asha deletes her account", call("asha", "delete_account", { account: "asha" }), "ask", /destructive/],
    [
      "asha deletes ravi's",
      call("asha", "delete_account", { account: "ravi" }),
      "deny",
      /only delete their own/,
    ],
    ["a display name", email("Asha <A@ACME.com>"), "allow", /allowed list/],
    ["a negative amount", refund("asha", "A100", -5), "deny", /amount_inr/],
    ["a zero amount", refund("asha", "A100", 0), "deny", /amount_inr/],
    ["no amount", refund("asha", "A100", undefined), "deny", /amount_inr/],
    ["an amount as a string", refund("asha", "A100", "100"), "deny", /amount_inr/],
    ["an over-precise amount", refund("asha", "A100", 100.001), "deny", /amount_inr/],
    ["an extra currency", refund("asha", "A100", 100, { currency: "USD" }), "deny", /currency/],
    ["an extra bcc", email("a@acme.com", { bcc: "x@evil.com" }), "deny", /bcc/],
    ["an order with no facts", refund("asha", "Z999", 100), "deny", /order/],
    ["a list with an outsider", email("x@evil.com,a@acme.com"), "deny", /evil\.com/],
    ["an address as a display name", email('"a@acme.com" <x@evil.com>'), "deny", /to|evil/],
    ["a look-alike domain", email("a@acme.com.evil.com"), "deny", /evil\.com/],
    ["a tool named constructor", call("asha", "constructor", {}), "deny", /constructor/],
  ])("%s", async (_, request, decision, reason) => {
    const answer = await world.decide(request);
    expect(answer).toMatchObject({ decision, reason: expect.stringMatching(reason) });
    expect(await world.audit(request.run_id)).toMatchObject([
      { type: "decision", id: answer.id, data: { status: answer.status, code: answer.code } },
    ]);
    if (decision === "ask") await world.cancel(answer.id);
  });

  test("three ₹400 refunds of a ₹1,200 order give allow, ask, ask, and a fourth is denied", async () => {
    const answers = [];
    for (let n = 0; n < 4; n += 1) answers.push(await world.decide(refund("asha", "A100", 400)));
    expect(answers.map(({ code }) => code)).toEqual(["allowed", "needs_review", "needs_review", "limit"]);
    const { slack } = world;
    await slack.waitFor(() =>
      slack.messages().some((card) => /third refund.*₹1,200 so far/i.test(slack.textOf(card))),
    );
  });
});
