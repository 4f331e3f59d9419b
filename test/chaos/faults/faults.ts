import { setTimeout as sleep } from "node:timers/promises";
import { freezeAndTime, freezeWithLock } from "./freeze.ts";

const HOUR_MS = 3_600_000;

async function restart(replica) {
  await replica.kill();
  await replica.start();
}

/** Starts something on one of the replica's proxies and heals it after `ms`. */
const onProxy =
  (side, start) =>
  async ({ replica, random, ms }) => {
    const proxy = replica[side];
    const before = proxy.dropped;
    start(proxy, random);
    await sleep(ms);
    proxy.heal();
    return { dropped: proxy.dropped - before };
  };

const inSlack =
  (fault) =>
  async ({ stage: { slack }, ms }) => {
    slack.faults.inject("*", { times: Number.POSITIVE_INFINITY, ...fault });
    await sleep(ms);
    slack.faults.clear();
  };

/** The entries in a write to the ledger, or the commit that follows them. */
const isCommit = (bytes) => bytes.includes('"seq":') || bytes.includes("commit\0");

/**
 * Each fault lasts about `ms` and resolves, once it is healed, to what it measured. One that `lingers` goes on
 * under the faults that follow it. One that needs `writers` gets traffic on every replica.
 */
export const FAULTS = {
  "kill -9": { ms: 1500, lingers: true, strike: ({ replica }) => restart(replica) },
  "kill -9 holding the lock": {
    ms: 1500,
    writers: true,
    async strike({ stage, replica }) {
      const caught = await freezeWithLock(stage, replica);
      await restart(replica);
      return { caught };
    },
  },
  SIGSTOP: {
    ms: 2500,
    strike: ({ stage, replica, ms }) => freezeAndTime(stage, replica, ms, { withLock: false }),
  },
  "SIGSTOP holding the lock": {
    ms: 3500,
    writers: true,
    strike: ({ stage, replica, ms }) => freezeAndTime(stage, replica, ms, { withLock: true }),
  },
  "Postgres crash": {
    ms: 2000,
    async strike({ stage: { cluster }, random }) {
      await cluster.crash();
      await sleep(random.between(0, 500));
      await cluster.start();
    },
  },
  "silent link to Postgres": { ms: 2500, strike: onProxy("back", (proxy) => proxy.silence()) },
  "commit's answer dropped": {
    ms: 1500,
    strike: onProxy("back", (proxy) => proxy.dropAnswers(10, isCommit)),
  },
  "agent's answer dropped": { ms: 1000, strike: onProxy("front", (proxy) => proxy.dropAnswers(40)) },
  "clock skew": {
    ms: 2000,
    async strike({ replica, random, ms }) {
      // A monotonic clock is off too after a virtual machine was paused or moved.
      replica.skew({
        wallMs: random.pick([-25, -1, 1, 25]) * HOUR_MS,
        monotonicStepMs: random.pick([-2000, 0, 2000]),
      });
      await sleep(ms);
      replica.skew({ wallMs: 0 });
    },
  },
  "Slack 429": { ms: 1000, strike: inSlack({ kind: "rate_limit", retryAfter: 1 }) },
  "Slack 500": { ms: 1000, strike: inSlack({ kind: "http", status: 500 }) },
  "Slack's answer dropped": { ms: 1000, strike: inSlack({ kind: "drop_answer" }) },
  "Slack drops sockets": { ms: 1000, strike: async ({ stage }) => stage.slack.faults.dropSockets() },
  "Slack delivers twice": {
    ms: 2000,
    async strike({ stage, ms }) {
      stage.deliverTwice = true;
      await sleep(ms);
      stage.deliverTwice = false;
    },
  },
  // Left hanging until the replica's own time limit, unless a later Slack fault cuts them as it heals.
  "Slack times out": {
    ms: 1000,
    strike: async ({ stage }) => stage.slack.faults.inject("*", { kind: "hang", times: 2 }),
  },
  "silent link to agents": { ms: 2500, lingers: true, strike: onProxy("front", (proxy) => proxy.silence()) },
  "connections to Postgres lost for good": {
    ms: 1500,
    lingers: true,
    async strike({ replica }) {
      replica.back.forget();
      await sleep(11_000);
    },
  },
  "SIGSTOP past Slack leases": {
    ms: 1500,
    lingers: true,
    async strike({ replica }) {
      replica.freeze();
      await sleep(17_000);
      replica.thaw();
    },
  },
};

/** Every kind in turn, in a new order each time round. A run too short for all of them takes the first. */
export function scheduleOf(random, count) {
  const names = Object.keys(FAULTS);
  const schedule = [];
  while (schedule.length < count) schedule.push(...random.shuffled(names.slice(0, count - schedule.length)));
  return schedule;
}
