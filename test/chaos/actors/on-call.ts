import { setTimeout as sleep } from "node:timers/promises";
import { PEOPLE } from "../policy.ts";
import { randomOf } from "../random.ts";
import { propose } from "./agents.ts";
import { remark } from "./workload.ts";

const SCOPES = { run: 70, user: 18, tool: 5, agent: 5, all: 2 };
/** A broad kill is lifted soon, or little else would happen in a run. */
const HELD_MS = { run: 1500, user: 600, tool: 100, agent: 100, all: 100 };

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
      (await client.send(random, { as: "omar", method: "GET", path: "/v1/kills", patienceMs: 500 })) ?? {};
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
  const work = [resumeKills(stage).catch(stage.fail)];
  for (let number = 0; !stage.over; number += 1) {
    const random = randomOf(stage.seed, "kill", number);
    await sleep(random.between(200, 900));
    work.push(killOnce(stage, random).catch(stage.fail));
  }
  await Promise.all(work);
}
