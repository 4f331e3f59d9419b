import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { note, refund, setUp } from "../support/service.ts";
import { firstCard, metricsOf } from "./deployment.ts";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const namesIn = (text) => [...new Set(text.match(/\bcountersign_[a-z_]+/g))].sort();

test("the metrics follow what happens", async () => {
  const world = await setUp();
  await expect
    .poll(() => metricsOf(world))
    .toMatchObject({
      database_up: 1,
      slack_up: 1,
      policies: 1,
      waiters: 0,
      pending: 0,
      pending_oldest_seconds: 0,
      active_kills: 0,
      slack_outbox_lag_seconds: 0,
      webhook_outbox_lag_seconds: 0,
      decision_seconds_count: 0,
    });

  world.slack.faults.inject("chat.postMessage", { kind: "error", error: "internal_error", times: Infinity });
  for (const body of [note(), note(), refund(), note({ tool: "unlisted" })]) await world.decide(body);
  await world.kill("agent", "billing");
  await expect
    .poll(async () => (await metricsOf(world))['slack_errors_total{error="internal_error"}'])
    .toBeGreaterThan(0);
  await world.advance(600_000);
  const metrics = await metricsOf(world);
  expect(metrics).toMatchObject({
    'decisions_total{agent="support",decision="allow",code="allowed"}': 2,
    'decisions_total{agent="support",decision="ask",code="needs_review"}': 1,
    'decisions_total{agent="support",decision="deny",code="unknown_tool"}': 1,
    decision_seconds_count: 4,
    pending: 1,
    active_kills: 1,
  });
  expect(metrics.batch_size_sum).toBeGreaterThanOrEqual(5);
  for (const age of [metrics.pending_oldest_seconds, metrics.slack_outbox_lag_seconds]) {
    expect(age).toBeGreaterThan(599);
    expect(age).toBeLessThan(700);
  }

  world.slack.faults.clear();
  await world.advance(600_000);
  await firstCard(world.slack);
  await expect.poll(() => metricsOf(world)).toMatchObject({ slack_outbox_lag_seconds: 0 });
  world.slack.faults.outage(true);
  await expect.poll(() => metricsOf(world)).toMatchObject({ slack_up: 0 });
});

test("no age is negative when the clock steps back", async () => {
  const world = await setUp();
  await world.decide(refund());
  await world.advance(-600_000);
  const metrics = await metricsOf(world);
  expect(metrics).toMatchObject({ pending: 1, pending_oldest_seconds: 0 });
  expect(Object.entries(metrics).filter(([, value]) => !(value >= 0))).toEqual([]);
});

test("the example alerts use metrics that exist, and the manual lists them all", async () => {
  const { text } = await (await setUp()).http("GET", "/metrics", { key: "omar" });
  const expressions = parse(read("examples/prometheus/alerts.yaml")).groups[0].rules.map(({ expr }) => expr);
  const used = namesIn(expressions.join(" "));
  expect(used.length).toBeGreaterThan(5);
  expect(namesIn(text)).toEqual(expect.arrayContaining(used));
  const documented = read("docs/operations.md").match(/^\| `countersign_\w+/gm);
  expect(namesIn(documented.join(" "))).toEqual(namesIn(text.match(/^# TYPE \w+/gm).join(" ")));
});
