import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { refund } from "../support/policy.ts";
import { steppedShop } from "../support/stepped.ts";

const times = (count, work) => Promise.all(Array.from({ length: count }, (_, index) => work(index)));
const runOf = (shop, card) => /run (\S+)/.exec(shop.slack.textOf(card).split("Agent support")[1])[1];

test("with Slack's limits off, two replicas post each of many cards once, with no wait", async () => {
  const shop = await steppedShop();
  await times(120, () => shop.send(refund()));
  await shop.drain();
  expect(new Set(shop.slack.messages().map((card) => runOf(shop, card))).size).toBe(120);
  expect(shop.calls("chat.postMessage")).toHaveLength(120);
});

test("a 429 pauses its channel on every replica for as long as Slack says, and no other", async () => {
  const shop = await steppedShop();
  shop.slack.faults.inject("chat.postMessage", { kind: "rate_limit", retryAfter: 600 });
  await shop.send(refund());
  await shop.drain();
  await shop.send(refund(6000));
  await shop.pass(500_000);
  expect(shop.slack.messages().map(({ channel }) => channel)).toEqual(["C0SECURITY"]);
  await shop.pass(100_000);
  expect(shop.slack.messages("#approvals")).toHaveLength(2);
});

test("500 asks in a minute under Slack's limits: none is lost, runs take turns, and ended ones are never live", async () => {
  const shop = await steppedShop({ slack: { rateLimits: true } });
  const cards = () => shop.slack.messages("#approvals");
  for (let tick = 0; tick < 20; tick++) {
    await times(24, (index) => shop.send(refund(1200, { run_id: index < 20 ? "flood" : "doomed" })));
    await shop.send(refund(1200, { run_id: `quiet-${tick}` }));
    await shop.pass(3000);
  }
  const quiet = cards().filter((card) => runOf(shop, card).startsWith("quiet"));
  expect(quiet.length).toBeGreaterThanOrEqual(17);

  const postedBefore = shop.calls("chat.postMessage").length;
  await shop.kill("run", "doomed");
  await shop.drain();
  expect(shop.calls("chat.postMessage")[postedBefore].args.channel).toBe("C0ONCALL");
  for (let tick = 0; tick < 170 && cards().length < 500; tick++) await shop.pass(3000);

  expect(cards()).toHaveLength(500);
  const doomed = cards().filter((card) => runOf(shop, card) === "doomed");
  expect(doomed.map(shop.slack.buttonsOf)).toEqual(Array(80).fill([]));
  const later = shop.calls("chat.postMessage").slice(postedBefore);
  expect(later.filter(({ body }) => body.includes("doomed") && body.includes("%22Approve%22"))).toEqual([]);
  expect(
    cards()
      .slice(-20)
      .map((card) => runOf(shop, card)),
  ).toEqual(Array(20).fill("doomed"));
  expect(shop.slack.refusals).toEqual([]);
}, 120_000);

test("with 100,000 messages waiting, a new run's card is among the next", async () => {
  const shop = await steppedShop({ slack: { rateLimits: true } });
  await shop.core.db.orm.execute(sql`
    insert into slack_messages (key, subject, lane, priority, turn, run_no, dirty_since)
    select 'old' || n, '{"kind":"notice","text":"old"}', 'C0APPROVALS', 2, n, 0, 0 from generate_series(1, 100000) n`);
  const request = refund(1200, { run_id: "newcomer" });
  await shop.send(request);
  await shop.drain();
  await shop.pass(3000);
  expect(shop.slack.messages()).toHaveLength(6);
  expect(shop.cardsOf(request)).toHaveLength(1);
}, 120_000);
