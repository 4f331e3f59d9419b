import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Code, DecisionAnswer } from "../api/contract.ts";
import { countPending } from "../approvals/queries.ts";
import type { Waiters } from "../approvals/waiters.ts";
import { activeKills } from "../kills/queries.ts";
import { liveReplicas } from "../replicas/heartbeat.ts";
import type { Core } from "../service/core.ts";
import { within } from "../service/within.ts";
import { outboxLag } from "../slack/outbox/lag.ts";
import type { Slack } from "../slack/start.ts";
import { webhookLag } from "../webhooks/outbox.ts";

const READING_MS = 2000;

export interface Metrics {
  registry: Registry;
  decided(agent: string, answer: DecisionAnswer, ms: number | undefined): void;
}

type Reading = [name: string, help: string, read: () => number | Promise<number>];

function readings(core: Core, slack: Slack, waiters: Waiters): Reading[] {
  const { orm } = core.db;
  const oldestPending = async (): Promise<number> => {
    const { oldestAt } = await countPending(orm);
    // Another replica's reading of the database's clock can be a little ahead of this one's.
    return oldestAt === null ? 0 : Math.max(0, core.now() - oldestAt) / 1000;
  };
  const policies = async (): Promise<number> =>
    new Set((await liveReplicas(orm, core.now())).map(({ policy }) => policy)).size;
  return [
    ["database_up", "Whether this replica can read the log", () => Number(core.feed.current())],
    ["slack_up", "Whether this replica can receive clicks", () => Number(slack.connected())],
    ["waiters", "Requests that this replica holds open", () => waiters.size],
    ["memory_bytes", "This process's resident memory", () => process.memoryUsage.rss()],
    ["pending", "Requests that wait for people", async () => (await countPending(orm)).count],
    ["pending_oldest_seconds", "How long the oldest request has waited", oldestPending],
    ["active_kills", "Kills in force", async () => (await activeKills(orm)).length],
    [
      "slack_outbox_lag_seconds",
      "Age of the oldest change not yet in Slack",
      async () => (await outboxLag(orm, core.now())) / 1000,
    ],
    [
      "webhook_outbox_lag_seconds",
      "Age of the oldest undelivered webhook",
      async () => (await webhookLag(orm, core.now())).lagMs / 1000,
    ],
    ["policies", "Different policies among the running replicas", policies],
  ];
}

export function createMetrics(core: Core, slack: Slack, waiters: Waiters): Metrics {
  const registry = new Registry();
  const named = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
    name: `countersign_${name}`,
    help,
    registers: [registry],
  });

  for (const [name, help, read] of readings(core, slack, waiters)) {
    new Gauge({
      ...named(name, help),
      // The page has to answer while the database is away, which is when it is needed most.
      async collect() {
        const reading = await within(READING_MS, Promise.resolve(read())).catch(() => undefined);
        this.set(reading?.value ?? Number.NaN);
      },
    });
  }
  new Counter({
    ...named("slack_errors_total", "Failed calls to Slack"),
    labelNames: ["error"],
    collect() {
      this.reset();
      for (const [error, count] of slack.errors) this.inc({ error }, count);
    },
  });

  // Counted here and handed over when asked for, since the library builds a key from the labels each time.
  const answers = new Map<string, Record<DecisionAnswer["decision"], Map<Code, number>>>();
  new Counter({
    ...named("decisions_total", "Answers given"),
    labelNames: ["agent", "decision", "code"],
    collect() {
      this.reset();
      for (const [agent, byDecision] of answers)
        for (const [decision, byCode] of Object.entries(byDecision))
          for (const [code, count] of byCode) this.inc({ agent, decision, code }, count);
    },
  });
  const latency = new Histogram({
    ...named("decision_seconds", "Time to answer a request that did not wait for people"),
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
  });
  const batches = new Histogram({
    ...named("batch_size", "Commands in a commit"),
    buckets: [1, 2, 4, 8, 16, 32, 64, 128, 256],
  });
  core.ledger.onBatch = (size) => batches.observe(size);

  return {
    registry,
    decided(agent, { decision, code }, ms) {
      let counts = answers.get(agent);
      if (!counts) {
        counts = { allow: new Map(), ask: new Map(), deny: new Map() };
        answers.set(agent, counts);
      }
      counts[decision].set(code, (counts[decision].get(code) ?? 0) + 1);
      if (ms !== undefined) latency.observe(ms / 1000);
    },
  };
}
