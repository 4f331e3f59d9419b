import { setTimeout as sleep } from "node:timers/promises";
import { runTree } from "./actors/agents.ts";
import { standWatch } from "./actors/on-call.ts";
import { review } from "./actors/reviewers.ts";
import { planTree } from "./actors/workload.ts";
import { FAULTS, scheduleOf } from "./faults/faults.ts";
import { randomOf } from "./random.ts";

/** Of ordinary traffic before each fault, so that it strikes replicas that are at work. */
const LEAD_IN_MS = 600;
const MOST_TREES_AT_ONCE = 200;
const CALM = { ms: 2000, strike: async () => {} };

/** Starts `count` calls' worth of trees, evenly over `ms`. */
async function release(stage, traffic, count, ms) {
  for (let left = count; left > 0 && !stage.over; ) {
    while (traffic.live.size >= MOST_TREES_AT_ONCE) await sleep(20);
    const tree = planTree(stage.seed, traffic.started++, left);
    left -= tree.calls.length;
    const running = runTree(stage, tree)
      .catch(stage.fail)
      .then(() => traffic.live.delete(running));
    traffic.live.add(running);
    await sleep((ms * tree.calls.length) / count);
  }
}

/** One fault under its share of the traffic. Resolves to `healed`, since a fault may linger past its round. */
async function playRound(stage, traffic, { number, name, calls }) {
  const { replicas, client, history } = stage;
  const fault = FAULTS[name] ?? CALM;
  const random = randomOf(stage.seed, "round", number);
  // One to strike, and one that is left to serve.
  while (replicas.filter((replica) => !replica.busy).length < 2) await sleep(50);
  const [replica, other] = random.shuffled(replicas).filter(({ busy }) => !busy);
  const home = random.chance(0.7) ? replica : other;
  client.home = fault.writers || random.chance(0.25) ? undefined : home;
  const released = release(stage, traffic, calls, LEAD_IN_MS + fault.ms);
  await sleep(LEAD_IN_MS);

  replica.busy = true;
  const healed = fault.strike({ stage, replica, random, ms: fault.ms }).then((measured) => {
    replica.busy = false;
    if (name) history.faults.push({ name, ...measured });
  }, stage.fail);
  await Promise.all([released, fault.lingers || healed]);
  return { healed };
}

/** Plays the whole run, and returns when every fault is healed and everyone has had their last answer. */
export async function drive(stage, { calls, faults, minutes = Number.POSITIVE_INFINITY, progress }) {
  const schedule = scheduleOf(randomOf(stage.seed, "faults"), faults);
  const rounds = Math.max(faults, 1);
  const traffic = { started: 0, live: new Set() };
  const people = [review(stage), standWatch(stage)].map((work) => work.catch(stage.fail));
  const healing = [];
  const stopAt = performance.now() + minutes * 60_000;
  for (let number = 0; number < rounds && stage.errors.length === 0 && !stage.over; number += 1) {
    if (performance.now() > stopAt) break;
    const share = Math.floor((calls * (number + 1)) / rounds) - Math.floor((calls * number) / rounds);
    progress(
      `${Math.round(performance.now() / 1000)} s: ${number + 1}/${rounds} ${schedule[number] ?? "no fault"}`,
    );
    const { healed } = await playRound(stage, traffic, { number, name: schedule[number], calls: share });
    healing.push(healed);
  }
  if (stage.errors.length > 0) throw stage.errors[0];
  await Promise.all([...healing, ...traffic.live]);
  stage.slack.faults.clear();
  stage.over = true;
  await Promise.all(people);
  if (stage.errors.length > 0) throw stage.errors[0];
}
