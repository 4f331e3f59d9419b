// The decision rate with more replicas, and with Postgres further away.
import { freePort } from "../test/support/cluster.ts";
import { ms, whole } from "./rig/figures.ts";
import { TSX } from "./rig/others.ts";
import { inBench, withRig } from "./rig/rig.ts";
import { load } from "./rig/wrk.ts";

async function measure(label, replicas, connections) {
  const all = (seconds) =>
    Promise.all(
      replicas.map((replica) => load(replica, { connections: connections / replicas.length, seconds })),
    );
  await all(4 + replicas.length);
  const results = await all(10);
  const rate = results.reduce((sum, result) => sum + result.rate, 0);
  console.log(`${label}: ${whole(rate)} a second, p99 ${ms(Math.max(...results.map(({ p99 }) => p99)))}`);
  await Promise.all(replicas.map((replica) => replica.stop()));
}

await withRig(async (rig) => {
  for (const count of [1, 2, 4]) {
    const database = await rig.database();
    await measure(
      `${count} replicas, 256 connections in all`,
      await Promise.all(Array.from({ length: count }, () => rig.replica(database))),
      256,
    );
  }

  const port = await freePort();
  const ready = `http://127.0.0.1:${port}/`;
  const proxy = await rig.launch(
    process.execPath,
    [...TSX, inBench("rig/delay.ts"), await rig.database(), port],
    ready,
  );
  await measure(
    "1 replica, 1 ms added each way to Postgres",
    [await rig.replica(await (await fetch(ready)).text())],
    256,
  );
  await proxy.stop();
});
