import { expect, onTestFinished, test } from "vitest";
import { followLog } from "../../../src/slack/outbox/follow.ts";
import { claim } from "../../../src/slack/outbox/leases.ts";
import { enqueueNotice } from "../../../src/slack/outbox/notices.ts";
import { createOutbox } from "../../../src/slack/outbox/outbox.ts";
import { HOLD_MS, IN_A_ROW } from "../../../src/slack/outbox/precedence.ts";
import { refund, shopPolicy } from "../support/policy.ts";
import { steppedShop } from "../support/stepped.ts";

const ONE_CHANNEL = shopPolicy({ on_call: { channel: "C0APPROVALS", users: ["U0OMAR"] } });
const kinds = ({ slack }) =>
  slack.messages().map(({ text }) => (text.startsWith("Halted") ? "kill" : "card"));

test("while a kill notice waits, no card is posted", async () => {
  const shop = await steppedShop();
  await shop.send(refund());
  await shop.kill("user", "ravi");
  shop.slack.faults.inject("chat.postMessage", { kind: "rate_limit", retryAfter: 3 });
  await shop.drain();
  await shop.pass(2000);
  expect(kinds(shop)).toEqual([]);
  await shop.pass(1000);
  expect(kinds(shop)).toEqual(["kill", "card"]);
});

test("a notice whose replica died holds cards back briefly, and the next kill holds them again", async () => {
  const shop = await steppedShop();
  await shop.send(refund());
  await shop.kill("user", "ravi");
  await followLog(shop.core);
  await claim(shop.core.db.orm, "C0ONCALL", shop.core.now());
  await shop.drain();
  expect(kinds(shop)).toEqual([]);
  await shop.pass(HOLD_MS);
  expect(kinds(shop)).toEqual(["card"]);

  await shop.pass(60_000);
  await shop.send(refund());
  await shop.kill("user", "vik");
  await shop.drain();
  expect(kinds(shop)).toEqual(["card", "kill", "kill", "card"]);
});

test.each([
  ["another channel", shopPolicy()],
  ["the same channel", ONE_CHANNEL],
])("kills that come faster than Slack takes them leave room for cards in %s", async (_, policy) => {
  const shop = await steppedShop({ policy, slack: { rateLimits: true } });
  for (let n = 0; n < 2; n++) await shop.send(refund());
  for (let tick = 0; tick < 7; tick++) {
    for (let n = 0; n < 6; n++) await shop.kill("user", `user-${tick}-${n}`);
    await shop.pass(3000);
  }
  const posted = kinds(shop);
  expect(posted.slice(0, IN_A_ROW)).toEqual(Array(IN_A_ROW).fill("kill"));
  expect(posted.filter((kind) => kind === "card")).toHaveLength(2);
});

test("after a quiet time, a kill goes first however many went before", async () => {
  const shop = await steppedShop({ policy: ONE_CHANNEL });
  for (let n = 0; n < 2 * IN_A_ROW; n++) await shop.kill("user", `user-${n}`);
  await shop.drain();
  await shop.pass(60_000);
  await shop.send(refund());
  await shop.kill("user", "ravi");
  await shop.drain();
  expect(kinds(shop).slice(-2)).toEqual(["kill", "card"]);
});

test("a kill notice does not wait for posts that hang in many other channels", async () => {
  const shop = await steppedShop();
  const outbox = createOutbox(shop.context(), () => {});
  onTestFinished(() => {
    shop.slack.faults.clear();
    return outbox.stop();
  });
  shop.slack.faults.inject("chat.postMessage", { kind: "hang", times: 8 });
  for (let n = 0; n < 8; n++) {
    await enqueueNotice(shop.core.db.orm, { key: `${n}`, channel: `C0SLOW${n}`, text: "Hello" }, 0);
  }
  await outbox.runOnce();
  await shop.slack.waitFor(() => shop.calls("chat.postMessage").length === 8);
  await shop.kill("user", "ravi");
  await outbox.runOnce();
  await shop.slack.waitFor(() => shop.slack.messages("#on-call")[0]);
});
