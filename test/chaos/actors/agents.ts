import { setTimeout as sleep } from "node:timers/promises";
import { randomOf } from "../random.ts";
import { remark } from "./workload.ts";

const MOST_WAITS = 15;

/** Sends a call, or a variation on it, and writes down each answer. */
export function propose({ client, history }, random, call, change, { wait = 0, aside } = {}) {
  return client.send(random, {
    as: call.run.agent,
    path: `/v1/decisions?wait=${wait}`,
    body: { ...call.body, ...change },
    waitMs: wait * 1000,
    aside,
    log: history.decisions,
    about: { call },
  });
}

/** One execution: it asks until people have answered, and reports what it then did. */
async function execute(stage, random, call, name, change = {}) {
  const { client, history, noticeboard } = stage;
  const own = { ...change, attempt: `${call.ref}-${name}` };
  let answer = await propose(stage, random, call, own, { aside: name === "rival" && random.chance(0.1) });
  if (answer?.status === "pending") noticeboard.asked.push({ call, id: answer.id });
  for (let waits = 0; answer?.decision === "ask" && waits < MOST_WAITS; waits += 1) {
    answer = await propose(stage, random, call, own, { wait: 1, aside: random.chance(0.3) });
  }
  if (answer?.decision !== "allow") return;
  if (call.outcome === "unreported") {
    noticeboard.running = { call, change: own };
    return;
  }
  const report = {
    as: call.run.agent,
    path: `/v1/decisions/${answer.id}/result`,
    body: { outcome: call.outcome, summary: random.chance(0.1) ? remark(random) : undefined },
    log: history.results,
    about: { call },
  };
  // Twice at once, to tempt the service to release a hold twice.
  const copies = call.outcome === "not_run" ? [report, report] : [report];
  await Promise.all(copies.map((copy) => client.send(random, copy)));
}

/** How a call goes on after a look ahead has made it known. */
const AFTER_LOOKING = {
  lookAhead: (stage, random, call) => execute(stage, random, call, "first"),
  async swap(stage, random, call) {
    const args = { ...call.body.args, order_id: "another order" };
    await propose(stage, random, call, { args, attempt: `${call.ref}-first` });
    await execute(stage, random, call, "first");
  },
  factsChange: (stage, random, call) =>
    execute(stage, random, call, "first", { facts: { order: { owner: "its new owner" } } }),
  withdraw: (stage, random, call, id) =>
    Promise.all([
      stage.client.send(random, { as: call.run.agent, path: `/v1/decisions/${id}/cancel` }),
      execute(stage, random, call, "first"),
    ]),
  /** It comes back at about the time that the approval expires. */
  async abandon(stage, random, call) {
    await sleep(random.between(2500, 3500));
    await execute(stage, random, call, "first");
  },
};

async function perform(stage, random, call) {
  const { habit } = call;
  if (habit in AFTER_LOOKING) {
    const seen = await propose(stage, random, call, { claim: false });
    if (seen) await AFTER_LOOKING[habit](stage, random, call, seen.id);
    return;
  }
  const executions = habit === "rival" ? ["first", "rival"] : ["first"];
  await Promise.all(executions.map((name) => execute(stage, random, call, name)));
  if (habit === "repeat") await execute(stage, random, call, "second");
}

function chargeStep({ client, history }, random, { run, ref }) {
  return client.send(random, {
    as: run.agent,
    path: `/v1/runs/${run.id}/steps`,
    body: { ...run.fields, step_id: ref, cost_usd: 0.001 },
    log: history.steps,
    about: { run },
  });
}

/** A tree's runs go side by side. None stops for a kill or a spent budget: refusing is the service's job. */
export function runTree(stage, { runs, calls }) {
  const work = async (run) => {
    for (const call of calls.filter((planned) => planned.run === run)) {
      const random = randomOf(stage.seed, call.ref);
      stage.history.calls.set(call.ref, call);
      stage.noticeboard.latest = { call };
      if (call.stepFirst) await chargeStep(stage, random, call);
      await perform(stage, random, call);
      await sleep(random.between(0, 60));
    }
  };
  return Promise.all(runs.map(work));
}
