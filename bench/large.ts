// Ten minutes at full load, then the rate and the look-ups on the large database that this leaves.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { parseArgs, promisify } from "node:util";
import { withSql } from "../test/support/database.ts";
import { KEYS } from "../test/support/shop.ts";
import { median, ms, repeated, whole } from "./rig/figures.ts";
import { ASKED, fresh } from "./rig/mix.ts";
import { MAIN, withRig } from "./rig/rig.ts";
import { load } from "./rig/wrk.ts";

const options = { minutes: "10", entries: "10000000", pending: "100000" };
const { values } = parseArgs({
  options: Object.fromEntries(
    Object.entries(options).map(([name, value]) => [name, { type: "string", default: value }]),
  ),
});

async function fill(replica) {
  for (
    let minute = 1;
    minute <= Number(values.minutes) || (await replica.entries()) < Number(values.entries);
    minute += 1
  ) {
    const { rate, p99 } = await load(replica, { seconds: 60 });
    console.log(`Minute ${minute}: ${whole(rate)} a second, p99 ${ms(p99)}, ${whole(replica.memory())} MB`);
  }
  for (let pending = 0; pending < Number(values.pending); ) {
    pending += (await load(replica, { seconds: 1, mix: [{ ...ASKED, share: 1 }] })).answers;
  }
}

async function lookUps({ slack }, replica) {
  const call = fresh();
  await replica.decide(call);
  const env = { COUNTERSIGN_URL: replica.url, COUNTERSIGN_KEY: KEYS.omar };
  const jobs = {
    "App Home": async () => {
      const before = slack.home("U0OMAR");
      await slack.openHome("U0OMAR");
      await slack.waitFor(
        () => slack.home("U0OMAR") !== before && slack.buttonsOf(slack.home("U0OMAR")).includes("Approve"),
      );
    },
    "The picker": async () => {
      await slack.command("U0OMAR", "/agent-kill");
      await slack.waitFor(() => slack.modal("U0OMAR")?.submit);
      await slack.closeModal("U0OMAR");
    },
    "audit show, whole process": async () => {
      const { stdout } = await promisify(execFile)(process.execPath, [MAIN, "audit", "show", call.run_id], {
        env,
      });
      assert.match(stdout, /get_order_status/);
    },
    "Kill and resume of a run": async () => replica.resume((await replica.kill("run", call.run_id)).id),
    "Kill and resume of a user": async () => replica.resume((await replica.kill("user", call.user)).id),
    "Kill and resume of a tool": async () => replica.resume((await replica.kill("tool", "send_email")).id),
  };
  for (const [name, job] of Object.entries(jobs)) {
    const times = await repeated(5, job);
    console.log(`${name}: median ${ms(median(times))}, slowest ${ms(Math.max(...times))}`);
  }
}

await withRig(
  async (rig) => {
    const database = await rig.database();
    const large = await rig.replica(database);
    await fill(large);
    const [stored] = await withSql(
      database,
      (sql) =>
        sql`select count(*), pg_database_size(current_database()) as bytes from calls where status = 'pending'`,
    );
    const entries = await large.entries();
    console.log(
      `${whole(entries)} entries, ${whole(stored.count)} pending, ${whole(stored.bytes / entries)} bytes a decision`,
    );

    const empty = await rig.replica(await rig.database());
    await load(empty, { seconds: 5 });
    const rates = [[], []];
    for (let round = 0; round < 6; round += 1)
      rates[round % 2].push((await load([empty, large][round % 2], { seconds: 8 })).rate);
    const [small, big] = rates.map(median);
    console.log(
      `${whole(big)} a second against ${whole(small)} on a new database: ${whole((100 * big) / small)}%`,
    );
    await empty.stop();
    await lookUps(rig, large);
  },
  { slack: { rateLimits: true } },
);
