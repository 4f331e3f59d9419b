import { expect, test } from "vitest";
import { refund, shopPolicy } from "../support/policy.ts";
import { ownShop } from "../support/shop.ts";

const MINUTE = 60_000;

test("an edit clears votes, and cards and forms drawn before it no longer count", async () => {
  const shop = await ownShop({ policy: shopPolicy({ reviews: { default: { quorum: 2 } } }) });
  const { slack } = shop;
  const { card, request } = await shop.ask(refund());
  await slack.click("U0KIRAN", card, "Approve");
  await shop.shows(card, "1 of 2, from Kiran");
  await shop.open("U0ASHA", card, "Edit", "amount_inr");
  await shop.open("U0MEERA", card, "Edit", "amount_inr");
  await slack.submit("U0MEERA", { amount_inr: 900 });
  const edited = await shop.shows(card, /Refund ₹900.*1 of 2, from Meera/s);

  await slack.submit("U0ASHA", { amount_inr: 800 });
  await shop.modalShows("U0ASHA", /Meera edited this request after you saw it/);
  for (const label of ["Approve", "Reject"]) {
    await shop.refused("U0KIRAN", () => slack.click("U0KIRAN", card, label), /Meera edited this request/);
  }
  await slack.click("U0KIRAN", edited, "Approve");
  await shop.shows(card, "Approved by Meera and Kiran");
  expect((await shop.send(request)).args.amount_inr).toBe(900);
});

test("each review has a card in its channel, which edits add, close and open again", async () => {
  const shop = await ownShop({ policy: shopPolicy({ reviews: { default: { quorum: 2 } } }) });
  const { slack } = shop;
  const { card, request } = await shop.ask(refund());
  async function edit(amount) {
    await shop.open("U0MEERA", slack.latest(card), "Edit", "amount_inr");
    await slack.submit("U0MEERA", { amount_inr: amount });
    await shop.shows(card, `Refund ₹${amount.toLocaleString("en-IN")}`);
  }

  await edit(6000);
  const second = await slack.waitFor(() => slack.messages("#security")[0]);
  expect(slack.textOf(second)).toMatch(/a very large refund.*default: 1 of 2.*security: 0 of 1/s);
  await edit(1000);
  expect(slack.buttonsOf(await shop.shows(second, "no longer needs the security review"))).toEqual([]);
  await edit(7000);
  await slack.click("U0SAM", await shop.shows(second, /Refund ₹7,000.*\[Approve\]/s), "Approve");
  await slack.click("U0KIRAN", await shop.shows(card, "security: 1 of 1, from Sam"), "Approve");
  for (const each of [card, second]) await shop.shows(each, "Approved by Meera, Sam and Kiran");
  expect(shop.cardsOf(request)).toHaveLength(2);
});

test("an unanswered request is nudged in its thread, escalates and expires", async () => {
  const timers = {
    users: ["U0MEERA", "kiran@acme.com"],
    groups: ["@finance"],
    remind_after: "10m",
    escalate: { to: "security", after: "20m" },
  };
  const shop = await ownShop({ policy: shopPolicy({ reviews: { default: timers } }) });
  const { slack } = shop;
  const { card } = await shop.ask(refund());
  const answered = await shop.ask(refund());

  await shop.advance(11 * MINUTE);
  const reminder = await slack.waitFor(() => slack.thread(card)[0]);
  expect(slack.textOf(reminder)).toMatch(/still waiting.*@finance @Meera @Kiran/);

  await shop.advance(10 * MINUTE);
  expect(slack.textOf(await slack.waitFor(() => slack.thread(card)[1]))).toMatch(
    /Escalated to security.*@Sam/,
  );
  const escalated = await slack.waitFor(() => shop.cardsOf(answered.request)[1]);
  expect(escalated.channel).toBe("C0SECURITY");
  await slack.click("U0SAM", escalated, "Approve");
  await shop.shows(answered.card, "Approved by Sam");

  await shop.advance(40 * MINUTE);
  for (const each of [card, slack.messages("#security")[0]]) {
    expect(slack.buttonsOf(await shop.shows(each, "Expired"))).toEqual([]);
  }
  await shop.refused("U0MEERA", () => slack.click("U0MEERA", card, "Approve"), /already expired/);
  expect(slack.thread(card)).toHaveLength(2);
});

test("a withdrawal, a halt, a denial at the claim and a failure each close the card with their cause", async () => {
  const shop = await ownShop();
  const withdrawn = await shop.ask(refund());
  await shop.post(`/v1/decisions/${withdrawn.id}/cancel`, { reason: "the customer left" });
  await shop.shows(withdrawn.card, /Withdrawn by the agent.*the customer left/s);

  const halted = await shop.ask(refund());
  await shop.slack.click("U0OMAR", halted.card, "Halt run");
  await shop.shows(halted.card, /Cancelled by a halt.*Omar/s);

  const denied = await shop.ask(refund());
  await shop.slack.click("U0MEERA", denied.card, "Approve");
  await shop.shows(denied.card, "Waiting for the agent");
  await shop.send({ ...denied.request, facts: { order: { owner: "asha", amount_inr: 100 } } });
  await shop.shows(denied.card, /Approved by Meera.*Denied.*more than the order cost/s);

  const failed = await shop.ask(refund());
  await shop.slack.click("U0MEERA", failed.card, "Approve");
  await shop.shows(failed.card, "Waiting for the agent");
  await shop.send(failed.request);
  await shop.post(`/v1/decisions/${failed.id}/result`, { outcome: "failed", summary: "bank timeout" });
  await shop.shows(failed.card, /Failed.*bank timeout/s);

  for (const { card } of [withdrawn, halted, denied, failed]) {
    expect(shop.slack.buttonsOf(shop.slack.latest(card))).toEqual([]);
  }
});

test("the card of a split refund shows the running total", async () => {
  const limits = [
    {
      name: "refunds per order",
      tools: ["refund_order"],
      sum: "args.amount_inr",
      per: "args.order_id",
      ask_above: 500,
    },
  ];
  const shop = await ownShop({ policy: shopPolicy({ limits }) });
  await shop.send(refund(400));
  await shop.ask(refund(400));
  const { card } = await shop.ask(refund(400));
  expect(shop.slack.textOf(card)).toContain("Third refund on this order: ₹1,200 so far");
});

test("a call that is running can be halted from its card", async () => {
  const shop = await ownShop();
  const { card, request } = await shop.ask(refund());
  await shop.slack.click("U0MEERA", card, "Approve");
  await shop.shows(card, "Waiting for the agent");
  await shop.send(request);
  const running = await shop.shows(card, "The agent is running it");
  expect(shop.slack.buttonsOf(running)).toEqual(["Halt run"]);
  await shop.slack.click("U0OMAR", running, "Halt run");
  await shop.slack.waitFor(() => shop.slack.messages("C0ONCALL").length > 0, 30_000);
  expect(await shop.send({ ...request, call_id: "next" })).toMatchObject({ code: "killed" });
});
