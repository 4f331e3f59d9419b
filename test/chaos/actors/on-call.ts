import { setTimeout as sleep } from "node:timers/promises";
import { PEOPLE } from "../policy.ts";
import { randomOf } from "../random.ts";
import { propose } from "./agents.ts";
import { remark } from "./workload.ts";

const MOST_AT_ONCE = 3;
const SCOPES = { run: 78, user: 15, tool: 3, agent: 2.5, all: 1.5 };
/** A broad kill is lifted soon, or little else would happen in a run. */
const HELD_MS = { run: 1500, user: 400, tool: 0, agent: 0, all: 0 };

function targetOf(scope, { run, body }) {
  const tool = body.tool === "lookup" ? "lookup" : "refund";
  return { run: (run.parent ?? run).id, user: run.user, agent: run.agent, tool }[scope];
}

async function killInSlack({ slack, history, deliverTwice }, random, order) {
  const exchange = { order, inSlack: true, sent: performance.now() };
  history.kills.push(exchange);
  const ack = await slack.command(PEOPLE.omar, `run ${order.target} because ${remark(random)}`, {
    twice: deliverTwice,
  });
  if (ack.text.startsWith("Halted.")) Object.assign(exchange, { status: 200, at: performance.now() });
}

async function killOnce(stage, random) {
  const { client, history, noticeboard } = stage;
  const victim = random.chance(0.5) ? noticeboard.running : noticeboard.latest;
  if (!victim) return;
  const scope = random.weighted(SCOPES);
  const order = { scope, target: targetOf(scope, victim.call) };
  if (scope === "run" && random.chance(0.4)) await killInSlack(stage, random, order);
  else {
    const body = { ...order, reason: remark(random) };
    await client.send(random, {
      as: "omar",
      path: "/v1/kills",
      body,
      aside: true,
      log: history.kills,
      about: { order },
    });
  }
  // The hardest case: the retry of an allow, at once, on the replica that has it in its cache.
  if (victim.change) await propose(stage, random, victim.call, victim.change);
}

/** Also lifts kills that nobody was told of, such as one that a thawed replica made long after it was sent. */
async function resumeKills(stage) {
  const { client, history } = stage;
  const random = randomOf(stage.seed, "resumes");
  const firstSeen = new Map();
  const lifting = new Map();
  while (!stage.over) {
    const { kills = [] } =
      (await client.send(random, { as: "omar", method: "GET", path: "/v1/kills", patienceMs: 700 })) ?? {};
    for (const { id, scope, target } of kills) {
      if (!firstSeen.has(id)) firstSeen.set(id, performance.now());
      if (performance.now() - firstSeen.get(id) < HELD_MS[scope] || lifting.has(id)) continue;
      const about = { order: { scope, target }, id };
      const request = { as: "omar", method: "DELETE", path: `/v1/kills/${id}`, log: history.resumes, about };
      lifting.set(
        id,
        client.send(random, request).then(() => lifting.delete(id)),
      );
    }
    await sleep(100);
  }
  await Promise.all(lifting.values());
}

/** Kills and resumes until `stage.over`. */
export async function standWatch(stage) {
  const resuming = resumeKills(stage).catch(stage.fail);
  const work = [];
  for (let number = 0; !stage.over; number += 1) {
    const random = randomOf(stage.seed, "kill", number);
    await sleep(random.between(300, 1500));
    // One slow answer must not hold on-call up, and many must not pile up.
    await work.at(-MOST_AT_ONCE);
    work.push(killOnce(stage, random).catch(stage.fail));
  }
  await Promise.all([resuming, ...work]);
}
