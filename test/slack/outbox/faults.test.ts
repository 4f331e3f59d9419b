import { describe, expect, test } from "vitest";
import { deliver } from "../../../src/slack/outbox/deliver.ts";
import { followLog } from "../../../src/slack/outbox/follow.ts";
import { claim, FIRST_RECHECK_MS, LAST_RECHECK_MS, LEASE_MS } from "../../../src/slack/outbox/leases.ts";
import { refund, shopPolicy } from "../support/policy.ts";
import { steppedShop } from "../support/stepped.ts";

const live = (shop) => shop.slack.messages().filter((card) => shop.slack.buttonsOf(card).includes("Approve"));

/** A replica that stops just as it sends `method`. `thaw` lets the write go; `land` does, and it dies. */
async function freeze(shop, lane, method) {
  await followLog(shop.core);
  const message = await claim(shop.core.db.orm, lane, shop.core.now());
  const ctx = shop.context();
  const send = ctx.client.chat[method];
  let thaw = () => {};
  let delivery = Promise.resolve(false);
  const args = await new Promise((frozen) => {
    ctx.client.chat[method] = (sent) =>
      new Promise((resolve) => {
        thaw = () => resolve(send(sent));
        frozen(sent);
      });
    delivery = deliver(ctx, message);
  });
  return {
    land: () => send(args),
    thaw() {
      thaw();
      return delivery;
    },
  };
}

describe("a post whose answer was lost", () => {
  test("is found again, not repeated", async () => {
    const shop = await steppedShop();
    shop.slack.faults.inject("chat.postMessage", { kind: "drop_answer" });
    const { id } = await shop.send(refund());
    await shop.drain();
    await shop.pass(1000);
    await shop.post(`/v1/decisions/${id}/cancel`, {});
    await shop.drain();
    expect(shop.slack.messages().map(shop.slack.textOf)).toEqual([expect.stringContaining("Withdrawn")]);
  });

  test("is sent again when it had not landed", async () => {
    const shop = await steppedShop();
    shop.slack.faults.inject("chat.postMessage", { kind: "http" });
    await shop.send(refund());
    await shop.drain();
    await shop.pass(1000);
    expect(live(shop)).toHaveLength(1);
  });

  test("without the history scope is repeated, and the first copy closes when it is pressed", async () => {
    const shop = await steppedShop({ slack: { scopes: ["chat:write", "users:read"] } });
    shop.slack.faults.inject("chat.postMessage", { kind: "drop_answer" });
    await shop.send(refund());
    await shop.drain();
    await shop.pass(1000);
    const copies = live(shop);
    expect(copies).toHaveLength(2);
    await shop.connect();
    await shop.slack.click("U0MEERA", copies[0], "Approve");
    for (const copy of copies) await shop.shows(copy, "Approved by Meera");
  });
});

describe.each([
  ["thaws", "thaw", 0],
  ["dies as it thaws", "land", FIRST_RECHECK_MS],
])("a replica that freezes past its lease and %s", (_, wake, noticedMs) => {
  test("leaves no stale card", async () => {
    const shop = await steppedShop({ policy: shopPolicy({ reviews: { default: { quorum: 2 } } }) });
    const { id } = await shop.send(refund());
    await shop.drain();
    await shop.approve(id, "U0MEERA");
    const frozen = await freeze(shop, "update", "update");
    await shop.approve(id, "U0KIRAN");
    await shop.pass(LEASE_MS);
    expect(live(shop)).toEqual([]);

    await frozen[wake]();
    expect(live(shop)).toHaveLength(1);
    await shop.pass(noticedMs);
    expect(live(shop)).toEqual([]);
  });

  test("leaves no second live card, and both copies end on the stored state", async () => {
    const shop = await steppedShop();
    const { id } = await shop.send(refund());
    const frozen = await freeze(shop, "C0APPROVALS", "postMessage");
    await shop.drain();
    expect(shop.slack.messages()).toEqual([]);
    await shop.pass(LEASE_MS);
    await frozen[wake]();
    await shop.pass(noticedMs);
    expect([shop.slack.messages().length, live(shop).length]).toEqual([2, 1]);

    await shop.approve(id, "U0MEERA");
    await shop.drain();
    for (const card of shop.slack.messages()) expect(shop.slack.textOf(card)).toContain("Approved by");
  });
});

test("a doubted message is written twice more, and then left alone", async () => {
  const shop = await steppedShop();
  const { id } = await shop.send(refund());
  await shop.drain();
  shop.slack.faults.inject("chat.update", { kind: "drop_answer" });
  await shop.approve(id, "U0MEERA");
  const writes = [];
  for (const ms of [0, 1000, FIRST_RECHECK_MS, LAST_RECHECK_MS, LAST_RECHECK_MS]) {
    await shop.pass(ms);
    writes.push(shop.calls("chat.update").length);
  }
  expect(writes).toEqual([1, 2, 3, 4, 4]);
});

test("a change made during a write is written next", async () => {
  const shop = await steppedShop();
  const { id } = await shop.send(refund());
  const slow = await freeze(shop, "C0APPROVALS", "postMessage");
  await shop.approve(id, "U0MEERA");
  await shop.drain();
  await slow.thaw();
  await shop.drain();
  expect(shop.slack.messages().map(shop.slack.textOf)).toEqual([expect.stringContaining("Approved by")]);
});

test("a card that Slack refuses is replaced by a small one that works", async () => {
  const shop = await steppedShop();
  shop.slack.faults.inject("chat.postMessage", { kind: "error", error: "msg_blocks_too_long" });
  await shop.send(refund());
  await shop.drain();
  const [card] = live(shop);
  expect(shop.slack.textOf(card)).toContain("Read it under Details");
  expect(shop.errors.get("msg_blocks_too_long")).toBe(1);
  await shop.connect();
  await shop.slack.click("U0MEERA", card, "Approve");
  await shop.shows(card, "Approved by Meera");
});

test.each(["message_not_found", "is_archived"])(
  "a redraw refused with %s holds up no other",
  async (error) => {
    const shop = await steppedShop();
    const calls = [await shop.send(refund()), await shop.send(refund())];
    await shop.drain();
    shop.slack.faults.inject("chat.update", { kind: "error", error });
    for (const { id } of calls) await shop.approve(id, "U0MEERA");
    await shop.drain();
    expect(live(shop)).toHaveLength(1);
    await shop.pass(60_000);
    expect(live(shop)).toHaveLength(error === "is_archived" ? 0 : 1);
    expect(await shop.lag()).toBe(0);
  },
);

describe("a card that someone has deleted", () => {
  async function deleted() {
    const policy = shopPolicy({ reviews: { default: { quorum: 2, remind_after: "10m" } } });
    const shop = await steppedShop({ policy });
    const { id } = await shop.send(refund());
    await shop.drain();
    const [{ channel, ts }] = shop.slack.messages();
    await shop.context().client.chat.delete({ channel, ts });
    return { shop, id, cards: shop.slack.messages };
  }

  test("is posted again at the next vote, and kept up to date", async () => {
    const { shop, id, cards } = await deleted();
    await shop.approve(id, "U0MEERA");
    await shop.drain();
    expect(shop.slack.textOf(cards()[0])).toContain("1 of 2");
    await shop.approve(id, "U0KIRAN");
    await shop.drain();
    expect(shop.slack.textOf(cards()[0])).toContain("Approved by");
  });

  test("is posted again at its reminder", async () => {
    const { shop } = await deleted();
    await shop.advance(600_000);
    await shop.drain();
    expect(live(shop)).toHaveLength(1);
  });

  test("stays away once its request has ended", async () => {
    const { shop, id, cards } = await deleted();
    await shop.post(`/v1/decisions/${id}/cancel`, {});
    await shop.drain();
    expect(cards()).toEqual([]);
  });
});
