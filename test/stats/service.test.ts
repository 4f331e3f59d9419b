import { beforeAll, describe, expect, test } from "vitest";
import { runOnce } from "../../src/stats/digest.ts";
import { gatherReport } from "../../src/stats/stats.ts";
import { posted, sharedWorld } from "../slack/on-call/world.ts";
import { cli } from "../support/cli.ts";
import { hasPostgres, KEYS, note, refund, setUp } from "../support/service.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const stats = async (world, query = "") =>
  (await world.http("GET", `/v1/stats${query}`, { key: "omar" })).body;

describe("after a day's work", () => {
  const world = sharedWorld();

  beforeAll(async () => {
    const ask = (count, amount) =>
      Promise.all(
        Array.from({ length: count }, (_, n) => world.decide(refund(amount, { run_id: `r-${amount}-${n}` }))),
      );
    await ask(2, 1100);
    await world.advance(DAY);
    const [approved, edited, rejected, withdrawn] = [
      await ask(20, 900),
      await ask(2, 1200),
      await ask(16, 1000),
      await ask(1, 600),
    ];
    await world.advance(MINUTE);
    for (const { id } of approved) await world.review(id);
    await world.advance(9 * MINUTE);
    for (const { id } of edited) await world.review(id, { action: "edit", args: { amount_inr: 400 } });
    for (const [n, { id }] of rejected.entries()) {
      await world.review(
        id,
        { action: "reject", reason: "wrong \u001b[2J order \u202e" },
        n % 2 ? "omar" : "meera",
      );
    }
    await world.cancel(withdrawn[0].id);
    await ask(1, 700);
    for (const request of [refund(100), refund(5000), note(), note({ tool: "drop_table" })])
      await world.decide(request);
  });

  test("the report counts each outcome by tool and rule", async () => {
    const report = await stats(world);
    const figures = {
      asked: 42,
      approved: 20,
      edited: 2,
      rejected: 16,
      expired: 2,
      cancelled: 1,
      pending: 1,
    };
    expect(report.tools).toMatchObject([
      {
        tool: "refund_order",
        calls: 44,
        allowed: 1,
        denied: 1,
        ...figures,
        approval_rate: 0.5,
        rejection_rate: 0.4,
      },
      { tool: "(unknown)", denied: 1 },
      { tool: "note", allowed: 1, asked: 0, approval_rate: null },
    ]);
    expect(report.rules).toMatchObject([{ rule: "amount_inr.ask_above", review: "default", ...figures }]);
    const minutes = (seconds) => Math.floor(seconds / 60);
    expect(minutes(report.tools[0].median_seconds)).toBe(1);
    expect(minutes(report.tools[0].p95_seconds)).toBe(10);
    expect(report.advice).toMatchObject([{ kind: "often_rejected", text: expect.stringContaining("(16)") }]);
  });

  test("since narrows the period, and a period with too many requests says that it was shortened", async () => {
    expect((await stats(world, "?since=12h")).tools[0]).toMatchObject({ asked: 40, expired: 0 });
    expect(await gatherReport(world.core, 0, 40)).toMatchObject({
      truncated: true,
      rules: [{ asked: 40, expired: 0 }],
    });
    expect((await gatherReport(world.core, 0, 42)).truncated).toBe(false);
  });

  test.each([
    [null, "", 401],
    ["support", "", 403],
    ["omar", "?since=soon", 400],
  ])("key %s with %j gets %i", async (key, query, status) => {
    expect((await world.http("GET", `/v1/stats${query}`, { key })).status).toBe(status);
  });

  test("the command prints a table that a reviewer's words cannot take over, or JSON", async () => {
    const env = { COUNTERSIGN_URL: world.url, COUNTERSIGN_KEY: KEYS.omar };
    const [table, json] = await Promise.all([
      cli(["stats"], { env }),
      cli(["stats", "--json", "--since", "12h"], { env }),
    ]);
    expect(table.stdout).toMatch(/^refund_order +44 +1 +42 +50% +5% +40% +5% +\d+ s +1\d min$/m);
    expect(table.stdout).toContain("40% of 40 requests were rejected");
    expect((table.stdout + json.stdout).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(JSON.parse(json.stdout).rules[0].asked).toBe(40);
  });
});

test("an edit that sends a request to another rule still counts under the rule that first asked", async () => {
  const world = await setUp({
    policy(policy) {
      policy.tools.refund_order.rules.push({ name: "tiny", ask: "args.amount_inr < 10" });
    },
  });
  await world.review((await world.decide(refund(900))).id, { action: "edit", args: { amount_inr: 5 } });
  expect((await stats(world)).rules).toMatchObject([{ rule: "amount_inr.ask_above", edited: 1 }]);
});

test("requests made in the same millisecond are each counted once across pages", async () => {
  const world = await setUp();
  await Promise.all(
    Array.from({ length: 520 }, (_, n) => world.decide(refund(900, { run_id: `r-${n % 10}` }))),
  );
  expect((await stats(world)).tools[0].asked).toBe(520);
});

test("the digest is posted once a week, however many replicas try", async () => {
  const day = new Date(Date.now() + 3 * DAY).toLocaleDateString("en-US", {
    weekday: "long",
    timeZone: "UTC",
  });
  const policy = (shop) => Object.assign(shop, { digest: { channel: "#audit", day, hour: 0 } });
  const world = await setUp({ policy, replicas: hasPostgres ? 2 : 1 });
  const tryAll = () => Promise.all([...world.replicas, ...world.replicas].map(({ core }) => runOnce(core)));
  await world.review((await world.decide(refund(900))).id);
  expect((await tryAll()).filter(({ sent }) => sent)).toEqual([]);

  await world.advance(3 * DAY);
  await tryAll();
  await tryAll();
  const digest = await posted(world.slack, "#audit", "Countersign's week");
  expect(world.slack.textOf(digest)).toMatch(
    /1 tool call since[\s\S]*refund_order[\s\S]*1 asked · 100% approved/,
  );

  await world.advance(7 * DAY);
  await world.decide(note());
  await tryAll();
  await posted(world.slack, "#audit", "1 allowed");
  expect(world.slack.messages("#audit").filter(({ text }) => text.includes("week"))).toHaveLength(2);
});
