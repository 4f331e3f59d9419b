import { describe, expect, test } from "vitest";
import { refund, shopPolicy } from "../support/policy.ts";
import { ownShop, sharedShop } from "../support/shop.ts";

const ticket = (args = {}) => ({
  tool: "update_ticket",
  args: { note: " Call back\r\n", state: "open", urgent: false, seats: 2, tags: ["a"], cc: "ravi", ...args },
});

describe("forms", () => {
  const shop = sharedShop();

  test("each type gets its input, and only what was changed is an edit", async () => {
    const { card, request } = await shop.ask(ticket());
    const form = await shop.open("U0MEERA", card, "Edit", "seats");
    expect(form.blocks.filter((block) => block.type === "input").map((block) => block.element.type)).toEqual([
      "plain_text_input",
      "static_select",
      "static_select",
      "number_input",
      "plain_text_input",
      "plain_text_input",
    ]);
    expect((await shop.slack.submit("U0MEERA", { tags: "[a" })).errors.tags).toMatch(/JSON/);
    await shop.slack.submit("U0MEERA", {
      note: "Call back",
      state: "closed",
      urgent: "true",
      seats: 3,
      tags: '["b"]',
      cc: null,
    });
    await shop.shows(card, "changed cc from ravi to (removed)");
    expect((await shop.send(request)).args).toEqual({
      note: " Call back\r\n",
      state: "closed",
      urgent: true,
      seats: 3,
      tags: ["b"],
    });
  });

  test("a masked secret is warned of, shown nowhere and cannot be edited", async () => {
    const number = ["4111", "1111", "1111", "1111"].join(" ");
    const { card, request } = await shop.ask(ticket({ note: `Card ${number}` }));
    expect(shop.slack.textOf(card)).toContain("Sensitive data (credit card) in arguments.note");
    const form = await shop.open("U0MEERA", card, "Edit", "note cannot be edited");
    expect(form.blocks.map((block) => block.label?.text)).not.toContain("note");
    await shop.slack.submit("U0MEERA", { seats: 5 });
    await shop.shows(card, "Approved by Meera");
    expect((await shop.send(request)).args).toMatchObject({ note: `Card ${number}`, seats: 5 });
    expect(JSON.stringify(shop.slack.traffic.map(({ args }) => args))).not.toContain(number);
  });

  test("a destructive tool asks for confirmation, and has no Edit when nothing is editable", async () => {
    const { card } = await shop.ask({ tool: "delete_account", args: { account: "asha" } });
    const [approve, next] = shop.slack.buttonDetailsOf(card);
    expect(approve.confirm).toMatch(/cannot be undone/);
    expect(next.label).toBe("Reject");
    expect(shop.slack.buttonDetailsOf((await shop.ask(refund())).card)[0].confirm).toBeUndefined();
  });

  test("what is cut from the card can be read whole, page by page", async () => {
    const words = Array.from({ length: 20_000 }, (_, index) => `w${index}😀`).join(" ");
    const { card } = await shop.ask({ tool: "anything", args: { what: "it", body: words } });
    expect(shop.slack.textOf(card)).toContain("Some of this is cut");
    let page = await shop.open("U0MEERA", card, "Details", "Page 1 of");
    let read = "";
    for (let number = 2; ; number++) {
      const parts = page.blocks.map((block) => block.elements.map((part) => part.elements?.[0].text));
      read += parts.flatMap(([title, text]) => (title?.startsWith("Argument body") ? [text] : [])).join("");
      if (!shop.slack.buttonsOf(page).includes("Next")) break;
      await shop.slack.click("U0MEERA", page, "Next");
      page = await shop.modalShows("U0MEERA", `Page ${number} of`);
    }
    expect(read).toBe(words);
    expect(shop.slack.refusals).toEqual([]);
  });

  test("the modal opens while a look-up hangs, and is then filled in", async () => {
    const { card } = await shop.ask(refund());
    shop.slack.faults.inject("users.info", { kind: "hang" });
    await shop.open("U0KIRAN", card, "Edit", "Loading");
    shop.slack.faults.clear();
    await shop.modalShows("U0KIRAN", /could not look up/);
  });

  test("a slow submission is acknowledged in time, and its outcome follows", async () => {
    const { card } = await shop.ask(refund());
    await shop.open("U0KIRAN", card, "Reject", "Reason");
    shop.slack.faults.inject("users.info", { kind: "hang" });
    expect(await shop.slack.submit("U0KIRAN", { Reason: "No" })).toMatchObject({ ok: true });
    shop.slack.faults.clear();
    await shop.modalShows("U0KIRAN", /Not counted: Slack could not look up/);
  });

  test("an expired trigger is explained", async () => {
    const { card } = await shop.ask(refund());
    shop.slack.faults.inject("views.open", { kind: "error", error: "expired_trigger_id" });
    await shop.refused("U0KIRAN", () => shop.slack.click("U0KIRAN", card, "Edit"), /press the button again/);
  });
});

test("a choice keeps its meaning when the policy is reloaded under an open form", async () => {
  const shop = await ownShop();
  const { card, request } = await shop.ask(ticket());
  await shop.open("U0MEERA", card, "Edit", "seats");
  await shop.reload(shopPolicy().replace('["open","closed"]', '["open","deleted","closed"]'));
  await shop.slack.submit("U0MEERA", { state: "closed" });
  await shop.shows(card, "Approved by Meera");
  expect((await shop.send(request)).args.state).toBe("closed");
});
