import { expect, test } from "vitest";
import { refund } from "../support/policy.ts";
import { steppedShop } from "../support/stepped.ts";

test("it starts while Slack is down, knows nobody until it is back, and counts the failures", async () => {
  const shop = await steppedShop();
  shop.slack.faults.outage(true);
  const app = shop.start();
  expect(await app.person("U0MEERA")).toBeNull();
  await expect.poll(() => app.errors.get("http_503")).toBeGreaterThan(0);
  expect(app.connected()).toBe(false);
  shop.slack.faults.outage(false);
  await expect.poll(app.connected).toBe(true);
  await expect.poll(() => app.person("U0MEERA")).toMatchObject({ name: "Meera", email: "meera@acme.com" });
  await expect.poll(() => app.person("U0GUEST")).toHaveProperty("barred");
  shop.slack.faults.inject("users.info", { kind: "hang" });
  expect(await app.person("U0KIRAN")).toBeNull();
});

test("stopping waits for a handler that is under way", async () => {
  const shop = await steppedShop();
  const app = await shop.connect();
  const { card, request } = await shop.ask(refund());
  shop.slack.faults.inject("users.info", { kind: "hang" });
  await shop.slack.click("U0MEERA", card, "Approve");
  await shop.slack.waitFor(() => shop.calls("users.info").length > 0);
  const stopping = app.stop();
  shop.slack.faults.clear();
  await stopping;
  expect(await shop.entries(request, "refusal")).toHaveLength(1);
});
