import { expect, test } from "vitest";
import { enqueueNotice } from "../../../src/slack/outbox/notices.ts";
import { BROKEN_RETRY_MS } from "../../../src/slack/outbox/recover.ts";
import { slackMessages } from "../../../src/slack/schema.ts";
import { refund, shopPolicy } from "../support/policy.ts";
import { steppedShop } from "../support/stepped.ts";

const sendingTo = (channel) => shopPolicy({ reviews: { default: { channel } } });
const texts = (shop, channel) => shop.slack.messages(channel).map(shop.slack.textOf);

test("on-call hears once for each cause why cards cannot be delivered, and they follow the fix", async () => {
  const shop = await steppedShop({ policy: sendingTo("C0ARCHIVED") });
  const set = (state) =>
    shop.slack.channels.set("C0ARCHIVED", { id: "C0ARCHIVED", name: "archived", ...state });
  for (let round = 0; round < 3; round++) {
    await shop.send(refund());
    await shop.pass(BROKEN_RETRY_MS);
  }
  expect(texts(shop, "#on-call")).toEqual([
    expect.stringMatching(/#archived.*is archived.*Fix:.*unarchive/s),
  ]);
  expect(await shop.lag()).toBeGreaterThanOrEqual(3 * BROKEN_RETRY_MS);

  set({ botIsMember: false });
  await shop.pass(BROKEN_RETRY_MS);
  expect(texts(shop, "#on-call")[1]).toMatch(/not in that channel.*\/invite/s);
  set({ readOnly: true });
  await shop.pass(BROKEN_RETRY_MS);
  expect(texts(shop, "#on-call")[2]).toContain("posting there is restricted");
  set({});
  await shop.pass(BROKEN_RETRY_MS);
  expect(texts(shop, "#archived")).toHaveLength(3);

  set({ botIsMember: false });
  await shop.send(refund());
  await shop.drain();
  expect(texts(shop, "#on-call")).toHaveLength(4);
});

test("cards for a misspelt channel go where the corrected policy says", async () => {
  const shop = await steppedShop({ policy: sendingTo("#aprovals") });
  await shop.send(refund());
  await shop.send(refund());
  await shop.drain();
  expect(texts(shop, "#on-call")).toEqual([expect.stringMatching(/#aprovals.*no such channel/s)]);
  await shop.reload(sendingTo("#approvals"));
  await shop.pass(BROKEN_RETRY_MS);
  expect(texts(shop, "#approvals")).toHaveLength(2);
});

test("when on-call's own channel is broken they are told directly, and cards still go out", async () => {
  const shop = await steppedShop({
    policy: shopPolicy({ on_call: { channel: "C0PRIVATE", users: ["omar@acme.com"] } }),
  });
  await shop.kill("user", "ravi");
  await shop.send(refund());
  await shop.drain();
  expect(texts(shop, "U0OMAR")).toEqual([expect.stringContaining("/invite")]);
  expect(texts(shop, "#approvals")).toHaveLength(1);
});

test.each([
  [true, "U0OWNER"],
  [false, "#on-call"],
])(
  "with direct messages %s, a spent budget is told once to %s and redrawn on a grant",
  async (messagesTab, to) => {
    const shop = await steppedShop({ slack: { messagesTab } });
    for (let step = 0; step < 5; step++)
      await shop.post("/v1/runs/loop/steps", { step_id: `s${step}`, cost_usd: 0.01 });
    await shop.drain();
    expect(shop.slack.messages()).toEqual([shop.slack.messages(to)[0]]);
    const [notice] = shop.slack.messages();
    await shop.connect();
    await shop.slack.click(messagesTab ? "U0OWNER" : "U0OMAR", notice, shop.slack.buttonsOf(notice)[0]);
    await shop.slack.waitFor(() => shop.slack.buttonsOf(shop.slack.latest(notice)).length === 0);
  },
);

test("a notice is posted once for its key", async () => {
  const shop = await steppedShop();
  for (const text of ["First", "Second"]) {
    await enqueueNotice(shop.core.db.orm, { key: "digest", channel: "#audit", text }, shop.core.now());
    await shop.drain();
  }
  expect(texts(shop, "#audit")).toEqual(["First"]);
});

test("a channel's name still resolves while Slack refuses to list channels again", async () => {
  const shop = await steppedShop();
  const { directory } = shop.context();
  await directory.channelId("#audit");
  shop.slack.faults.inject("conversations.list", { kind: "rate_limit" });
  await shop.pass(60_000);
  expect(await directory.channelId("#audit")).toBe("C0AUDIT");
  expect(shop.calls("conversations.list")).toHaveLength(2);
});

test("a message that cannot be drawn holds up no other", async () => {
  const shop = await steppedShop();
  const unreadable = {
    key: "bad",
    subject: '{"kind":"notice"}',
    lane: "C0APPROVALS",
    priority: 1,
    dirtySince: 0,
  };
  await shop.core.db.orm.insert(slackMessages).values(unreadable);
  await shop.send(refund());
  await shop.drain();
  expect(texts(shop, "#approvals")).toHaveLength(1);
  expect(shop.errors.get("internal")).toBe(1);
});

test("a resume redraws the kill's notice and is announced", async () => {
  const shop = await steppedShop();
  await shop.kill("user", "ravi");
  await shop.drain();
  const [notice] = shop.slack.messages("#on-call");
  await shop.connect();
  await shop.slack.click("U0OMAR", notice, "Resume");
  await shop.slack.waitFor(() => !shop.slack.buttonsOf(shop.slack.latest(notice)).includes("Resume"));
  expect(await shop.slack.waitFor(() => texts(shop, "#on-call")[1])).toMatch(/resumed/i);
});
