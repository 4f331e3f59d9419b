import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { validateManifest } from "../../../src/standin/index.ts";
import { refund, shopPolicy } from "../support/policy.ts";
import { ownShop } from "../support/shop.ts";

test("the manifest is one that Slack accepts", () => {
  expect(validateManifest(JSON.parse(readFileSync("manifest.json", "utf8")))).toEqual([]);
});

test("over HTTP a bad or old signature gets 401, and a replay counts once", async () => {
  const shop = await ownShop({
    transport: "http",
    policy: shopPolicy({ reviews: { default: { quorum: 2 } } }),
  });
  const { card, request } = await shop.ask(refund());
  for (const forged of [{ badSignature: true }, { ageSeconds: 400 }]) {
    expect(await shop.slack.click("U0KIRAN", card, "Approve", forged)).toMatchObject({ status: 401 });
  }
  await shop.slack.click("U0MEERA", card, "Approve");
  await shop.shows(card, "1 of 2, from Meera");
  await shop.refused("U0MEERA", () => shop.slack.faults.replay(), /already approved/);
  expect(await shop.entries(request, "vote")).toHaveLength(1);
});

test("the socket comes back after a drop and an outage, and no card is lost", async () => {
  const shop = await ownShop();
  const { slack } = shop;
  async function reconnected(disturb) {
    const opened = () => shop.calls("apps.connections.open").filter(({ error }) => !error).length;
    const before = opened();
    await disturb();
    await slack.waitFor(() => opened() > before && slack.sockets() === 1);
    const { card } = await shop.ask(refund());
    await slack.click("U0MEERA", card, "Approve");
    await shop.shows(card, "Approved by Meera");
  }
  await reconnected(() => slack.faults.dropSockets());
  const request = refund(1200, { run_id: "in-the-outage" });
  await reconnected(async () => {
    slack.faults.outage(true);
    expect(await shop.send(request)).toMatchObject({ decision: "ask" });
    await slack.waitFor(() => shop.calls("chat.postMessage").some(({ error }) => error));
    slack.faults.outage(false);
  });
  expect(shop.cardsOf(request)).toHaveLength(1);
});

test("a click counts while Slack renews the socket, and on the socket that follows", async () => {
  const shop = await ownShop();
  const { slack } = shop;
  const [during, after] = [await shop.ask(refund()), await shop.ask(refund())];
  slack.faults.inject("apps.connections.open", { kind: "hang" });
  slack.faults.requestRefresh("warning");
  await slack.waitFor(() => shop.calls("apps.connections.open").length === 2);
  await slack.click("U0MEERA", during.card, "Approve");
  await shop.shows(during.card, "Approved by Meera");

  slack.faults.clear();
  await slack.waitFor(() => slack.sockets() === 2, 30_000);
  await slack.click("U0MEERA", after.card, "Approve");
  await shop.shows(after.card, "Approved by Meera");
});
