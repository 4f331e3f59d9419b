import { describe, expect, test } from "vitest";
import { refund, shopPolicy } from "../support/policy.ts";
import { ownShop, sharedShop } from "../support/shop.ts";

describe("people who may not answer", () => {
  const users = ["U0MEERA", "U0ASHA", "U0GUEST", "U0GONE", "U0EXTERN", "U0ROBOT"];
  const shop = sharedShop({ policy: shopPolicy({ reviews: { default: { channel: "C0SHARED", users } } }) });

  test.each([
    ["someone not listed", "U0SAM", "asha", /not a reviewer/],
    ["a listed guest", "U0GUEST", "asha", /Guests/],
    ["a listed outsider", "U0EXTERN", "asha", /another organisation/],
    ["the call's user, by id", "U0ASHA", "U0ASHA", /on your behalf/],
    ["the call's user, by email", "U0ASHA", "Asha@ACME.com", /on your behalf/],
  ])("%s is told why in private, and audited", async (_, person, user, why) => {
    const { card, request } = await shop.ask(refund(1200, { user }));
    for (const label of ["Approve", "Edit"]) {
      await shop.refused(person, () => shop.slack.click(person, card, label), why);
    }
    const refusals = await shop.entries(request, "refusal");
    expect(refusals.map(({ actor, data }) => `${actor} ${data.attempted}`)).toEqual([
      `slack:${person} approve`,
      `slack:${person} edit`,
    ]);
    expect(shop.slack.latest(card).edits).toBe(0);
    expect(await shop.send(request)).toMatchObject({ decision: "ask" });
  });

  test.each([
    ["U0GONE", /deactivated/],
    ["U0ROBOT", /bot/],
    ["U0NOBODY", /user_not_found/],
  ])("%s is barred", async (id, why) => {
    shop.slack.people.set("U0ROBOT", { id: "U0ROBOT", name: "Robot", bot: true });
    const { card, request } = await shop.ask(refund());
    const tamper = (payload) => Object.assign(payload.user, { id });
    await shop.refused("U0MEERA", () => shop.slack.click("U0MEERA", card, "Approve", { tamper }), why);
    expect(await shop.send(request)).toMatchObject({ decision: "ask" });
  });

  test("a submission is checked again: becoming a guest with the form open counts", async () => {
    const { card, request } = await shop.ask(refund());
    await shop.open("U0MEERA", card, "Edit", "amount_inr");
    const meera = shop.slack.people.get("U0MEERA");
    shop.slack.people.set("U0MEERA", { ...meera, guest: true });
    await shop.slack.submit("U0MEERA", { amount_inr: 900 });
    shop.slack.people.set("U0MEERA", meera);
    await shop.modalShows("U0MEERA", /Guests/);
    expect(await shop.send(request)).toMatchObject({ decision: "ask" });
  });

  test("a failed look-up keeps what was typed, to be submitted again", async () => {
    const { card } = await shop.ask(refund());
    await shop.open("U0MEERA", card, "Reject", "Reason");
    shop.slack.faults.inject("users.info", { kind: "http" });
    expect((await shop.slack.submit("U0MEERA", { Reason: "No" })).errors.Reason).toMatch(/could not look up/);
    await shop.slack.submit("U0MEERA");
    await shop.shows(card, "Rejected by Meera");
  });

  test("Details is for reviewers and on-call", async () => {
    const { card } = await shop.ask(refund());
    await shop.refused("U0SAM", () => shop.slack.click("U0SAM", card, "Details"), /reviewers and on-call/);
    await shop.open("U0OMAR", card, "Details", "order.owner");
  });

  test("a spent response address falls back to an ephemeral message", async () => {
    const { card } = await shop.ask(refund());
    shop.slack.faults.inject("response_url", { kind: "http", status: 404 });
    await shop.refused("U0SAM", () => shop.slack.click("U0SAM", card, "Approve"), /not a reviewer/);
    expect(shop.calls("users.info").length).toBeGreaterThan(0);
    expect(shop.calls("chat.postEphemeral")).toHaveLength(1);
    expect(shop.calls("usergroups.list")).toEqual([]);
  });

  test("in App Home, where there is no channel, buttons work and a refusal is a modal", async () => {
    const shop = await ownShop();
    const { card } = await shop.ask(refund());
    await shop.slack.openHome("U0MEERA");
    const home = await shop.slack.waitFor(() => shop.slack.home("U0MEERA"));
    await shop.slack.click("U0MEERA", home, "Approve");
    await shop.shows(card, "Approved by Meera");
    await shop.slack.click("U0MEERA", home, "Approve");
    await shop.modalShows("U0MEERA", /already approved/);
  });
});

test("channels, groups and people can be named, and a failed group look-up refuses the click", async () => {
  const reviews = {
    default: { channel: "#Security", users: ["sam@acme.com"], groups: ["@finance"], quorum: 3 },
  };
  const shop = await ownShop({ policy: shopPolicy({ reviews }), slack: { pageSize: 2 } });
  const { card } = await shop.ask(refund());
  expect(card.channel).toBe("C0SECURITY");

  shop.slack.faults.inject("usergroups.list", { kind: "http", times: 2 });
  await shop.refused("U0MEERA", () => shop.slack.click("U0MEERA", card, "Approve"), /your user groups/);
  await shop.slack.click("U0SAM", card, "Approve");
  await shop.shows(card, "1 of 3, from Sam");
  await shop.slack.click("U0MEERA", card, "Approve");
  await shop.shows(card, "2 of 3");
  await shop.refused("U0MEERA", () => shop.slack.click("U0MEERA", card, "Approve"), /already approved/);
  expect(shop.calls("usergroups.list")).toHaveLength(3);

  shop.slack.groups.set("S0FINANCE", { id: "S0FINANCE", handle: "finance", members: ["U0MEERA"] });
  await shop.advance(31_000);
  await shop.refused("U0KIRAN", () => shop.slack.click("U0KIRAN", card, "Approve"), /not a reviewer/);
});

test("on Enterprise Grid a colleague from another workspace may answer", async () => {
  const shop = await ownShop({ slack: { enterpriseId: "E0ACME" } });
  const meera = shop.slack.people.get("U0MEERA");
  shop.slack.people.set("U0MEERA", { ...meera, teamId: "T0SISTER", enterpriseId: "E0ACME" });
  const { card } = await shop.ask(refund());
  await shop.slack.click("U0MEERA", card, "Approve");
  await shop.shows(card, "Approved by Meera");
});
