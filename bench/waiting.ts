// How soon agents that wait or listen hear of a click or a kill, and what 10,000 of them cost.
import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Countersign } from "../src/client/index.ts";
import { request } from "../src/client/transport.ts";
import { within } from "../src/service/within.ts";
import { withSql } from "../test/support/database.ts";
import { KEYS } from "../test/support/shop.ts";
import { repeated, spread, timed, whole } from "./rig/figures.ts";
import { ASKED, fresh } from "./rig/mix.ts";
import { withRig } from "./rig/rig.ts";
import { load } from "./rig/wrk.ts";

async function gauge(replica, name) {
  const { text } = await replica.http("GET", "/metrics", { key: "omar" });
  return Number(new RegExp(`^countersign_${name} (.*)`, "m").exec(text)[1]);
}

async function clickToAnswer({ slack }, [clicked, waited]) {
  slack.deliverTo(clicked.url);
  const times = [];
  for (let n = 0; n < 300; n += 1) {
    const waiting = waited.decide(fresh(ASKED), { wait: 55 });
    const card = await slack.waitFor(() => slack.messages("#approvals")[n]);
    const started = performance.now();
    const click = slack.click("U0MEERA", card, "Approve");
    assert.equal((await waiting).decision, "allow");
    times.push(performance.now() - started);
    await click;
  }
  console.log(`Click on one replica to the waiting agent's answer on another: ${spread(times)}`);
}

async function killToAbort(replicas) {
  const clients = replicas.map(({ url }) => new Countersign({ url, key: KEYS.support, onError: () => {} }));
  const runs = Array.from({ length: 1300 }, (_, n) => clients[n % 2].run({ id: `listening-${n}` }));
  const signals = runs.map((run) => run.signal);
  await sleep(2000);
  const times = [];
  for (let n = 0; n < 300; n += 1) {
    const aborted = once(signals[n], "abort", { signal: AbortSignal.timeout(5000) });
    const started = performance.now();
    const kill = replicas[(n + 1) % 2].kill("run", `listening-${n}`);
    await aborted;
    times.push(performance.now() - started);
    assert.ok(await within(5000, kill), "the kill was not acknowledged");
  }
  assert.equal(signals.filter((signal) => signal.aborted).length, 300);
  for (const run of runs) run.end();
  console.log(`Kill sent to the run's abort, over 1,000 runs listening on two replicas: ${spread(times)}`);
}

async function killUnderLoad(replica) {
  const calls = Array.from({ length: 200 }, () => fresh(ASKED));
  for (const call of calls) await replica.decide(call);
  let loaded = true;
  const loading = load(replica, { seconds: 16 }).finally(() => {
    loaded = false;
  });
  await sleep(3000);
  const times = await repeated(calls.length, async (n) =>
    assert.equal((await replica.kill("run", calls[n].run_id)).cancelled, 1),
  );
  assert.ok(loaded, "the load ended before the kills did");
  console.log(`Kill acknowledged under ${whole((await loading).rate)} decisions a second: ${spread(times)}`);
}

async function manyWaiters(replica, database) {
  const transactions = () =>
    withSql(database, async (sql) =>
      Number(
        (await sql`select xact_commit from pg_stat_database where datname = current_database()`)[0]
          .xact_commit,
      ),
    );
  const perSecond = async () => {
    const before = await transactions();
    await sleep(10_000);
    return ((await transactions()) - before) / 10;
  };
  const idle = await perSecond();
  const endpoint = { url: replica.url, key: KEYS.support };
  const waiters = [];
  while (waiters.length < 10_000) {
    for (let n = 0; n < 1000; n += 1)
      waiters.push(
        request(endpoint, "POST", "/v1/decisions?wait=55", { body: fresh(ASKED), timeoutMs: 60_000 }),
      );
    while ((await gauge(replica, "waiters")) < waiters.length) await sleep(50);
  }
  await sleep(8000);
  const [busy, memory] = [await perSecond(), replica.memory()];
  assert.equal(await gauge(replica, "waiters"), 10_000);
  const woken = await timed(() => Promise.all([replica.kill("all"), ...waiters]));
  assert.ok((await Promise.all(waiters)).every(({ code }) => code === "killed"));
  console.log(
    `10,000 waiting on one replica: ${whole(memory)} MB, ${whole(busy)} transactions a second (${whole(idle)} with none waiting)`,
  );
  console.log(`  a kill of everything had answered them all in ${whole(woken)} ms`);
}

await withRig(async (rig) => {
  const database = await rig.database();
  const pair = [
    await rig.replica(database, undefined, "http"),
    await rig.replica(database, undefined, "http"),
  ];
  await clickToAnswer(rig, pair);
  await killToAbort(pair);
  await Promise.all(pair.map((replica) => replica.stop()));

  // From here Slack takes about a card a second, as the real one does.
  rig.slack.settings.rateLimits = true;
  const loaded = await rig.replica(await rig.database());
  await killUnderLoad(loaded);
  await loaded.stop();
  const crowded = await rig.database();
  await manyWaiters(await rig.replica(crowded), crowded);
});
