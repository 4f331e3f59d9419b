import { describe, expect, test } from "vitest";
import { refund } from "../support/policy.ts";
import { sharedShop } from "../support/shop.ts";

describe.each(["socket", "http"])("over %s, with two replicas", (transport) => {
  const shop = sharedShop({ transport, replicas: 2 });

  test("an approval lets the call run, and the card ends on its result", async () => {
    const evidence = [{ label: "Customer's message", text: "The laptop arrived cracked." }];
    const { card, request, id } = await shop.ask(refund(1200, { evidence }));
    for (const part of [
      "Refund ₹1,200 to asha for order A100",
      "₹500",
      "arrived cracked",
      "order.owner",
      "Expires",
    ]) {
      expect(shop.slack.textOf(card)).toContain(part);
    }
    expect(shop.slack.buttonsOf(card)).toEqual(["Approve", "Edit", "Reject", "Details", "Halt run"]);

    expect(await shop.slack.click("U0MEERA", card, "Approve")).toMatchObject({ ok: true });
    expect(shop.slack.buttonsOf(await shop.shows(card, /Approved by Meera · today \d/))).toEqual([]);
    expect(await shop.send(request)).toMatchObject({ decision: "allow" });
    await shop.shows(card, "is running it");
    await shop.post(`/v1/decisions/${id}/result`, { outcome: "succeeded", summary: "Refund rf_81 issued" });
    await shop.shows(card, /Approved by Meera.*Succeeded.*rf_81/s);
  });

  test("an edit is refused beside its field, and once it passes it is what runs", async () => {
    const { card, request } = await shop.ask(refund());
    await shop.open("U0MEERA", card, "Edit", "amount_inr");
    for (const [amount, why] of [
      [15_000, /more than the order cost/],
      ["10.555", /amount_inr/],
      [-5, /amount_inr/],
    ]) {
      expect((await shop.slack.submit("U0MEERA", { amount_inr: amount })).errors.amount_inr).toMatch(why);
    }
    expect(await shop.slack.submit("U0MEERA", { amount_inr: 1000 })).toMatchObject({ ok: true, errors: {} });
    await shop.shows(card, /Refund ₹1,000.*Meera changed amount_inr from ₹1,200 to ₹1,000/s);
    expect(await shop.send(request)).toMatchObject({ decision: "allow", args: { amount_inr: 1000 } });
  });

  test("a rejection needs a reason, which the agent gets word for word", async () => {
    const { card, request } = await shop.ask(refund());
    await shop.open("U0KIRAN", card, "Reject", "Reason");
    expect((await shop.slack.submit("U0KIRAN", { Reason: "  " })).errors).toHaveProperty("Reason");
    const reason = "Ask for a *photo* first & <!channel>\nThanks";
    await shop.slack.submit("U0KIRAN", { Reason: reason });
    expect(shop.slack.textOf(await shop.shows(card, "Rejected by Kiran"))).toContain(
      "a *photo* first & <!channel>",
    );
    expect((await shop.send(request)).reason).toContain(reason);
    expect(shop.slack.pings).toEqual([]);
  });

  test("twenty simultaneous clicks give one outcome, and the others are told", async () => {
    const { card, request } = await shop.ask(refund());
    const people = ["U0MEERA", "U0KIRAN"];
    const told = () => people.flatMap((user) => shop.slack.ephemerals(user)).length;
    const before = told();
    await Promise.all(Array.from({ length: 20 }, (_, n) => shop.slack.click(people[n % 2], card, "Approve")));
    await shop.slack.waitFor(() => told() === before + 19);
    expect(await shop.entries(request, "vote")).toHaveLength(1);
    expect(await shop.entries(request, "refusal")).toHaveLength(19);
    await shop.shows(card, /Approved by (Meera|Kiran) ·/);
    expect(shop.cardsOf(request)).toHaveLength(1);
  });

  test("a click that claims another workspace is refused and audited", async () => {
    const { card, request } = await shop.ask(refund());
    await shop.refused(
      "U0MEERA",
      () => shop.slack.click("U0MEERA", card, "Approve", { team: "T0OTHER" }),
      /another Slack workspace/,
    );
    expect(await shop.send(request)).toMatchObject({ decision: "ask" });
    const refusals = await shop.entries({}, "refusal");
    expect(refusals.at(-1)).toMatchObject({ actor: "slack:U0MEERA", data: { code: "other_workspace" } });
  });
});
