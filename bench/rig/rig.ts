import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startStandIn } from "../../src/standin/index.ts";
import { apiAt } from "../../test/support/api.ts";
import { freePort, startCluster } from "../../test/support/cluster.ts";
import { freshDatabase, SECRET, withSql } from "../../test/support/database.ts";
import { KEYS } from "../../test/support/shop.ts";

export const inBench = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
export const MAIN = process.env.BENCH_MAIN ?? inBench("../dist/cli/main.js");
export const JSON_BODY = { "content-type": "application/json" };

/**
 * Gives `work` a Postgres with its default settings (so fsync is on), the Slack stand-in and ways to start
 * programs, all on loopback, and removes them afterwards.
 */
export async function withRig(work, { slack: standIn } = {}) {
  const dir = mkdtempSync(join(tmpdir(), "countersign-bench-"));
  const cluster = await startCluster();
  const slack = await startStandIn(standIn);
  const stops = [];

  /** Starts a program and waits until `readyUrl` answers. */
  async function launch(command, args, readyUrl, env) {
    const log = join(dir, `${stops.length}.log`);
    const out = openSync(log, "w");
    const child = spawn(command, args, {
      cwd: dir,
      env: { PATH: process.env.PATH, ...env },
      stdio: ["ignore", out, out],
    });
    const ended = once(child, "exit");
    const stop = () => child.kill() && ended;
    stops.push(stop);
    while (
      !(await fetch(readyUrl).then(
        (response) => response.ok,
        () => false,
      ))
    ) {
      if (await Promise.race([ended, sleep(50)]))
        throw new Error(`${command} ended:\n${readFileSync(log, "utf8")}`);
    }
    return { pid: child.pid, stop, log };
  }

  /** A replica of the built service, as a system that `load` can drive and with the tests' API. */
  async function replica(database, policy = inBench("policies/countersign.yaml"), transport = "socket") {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const env = { ...slack.env(transport), DATABASE_URL: database, COUNTERSIGN_SECRET: SECRET };
    const flags = process.env.BENCH_NODE_FLAGS?.split(" ") ?? [];
    const running = await launch(
      process.execPath,
      [...flags, MAIN, "serve", "--port", port, "--policy", policy],
      `${url}/readyz`,
      env,
    );
    return {
      ...running,
      ...apiAt(url),
      name: "Countersign",
      endpoint: `${url}/v1/decisions`,
      headers: { ...JSON_BODY, authorization: `Bearer ${KEYS.support}` },
      wrap: (request) => request,
      verdict: (answer) => answer.decision,
      entries: () =>
        withSql(database, async (sql) => Number((await sql`select max(seq) from audit_entries`)[0].max)),
      /** Resident memory in MB. Linux only. */
      memory: () =>
        Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${running.pid}/status`, "utf8"))[1]) / 1024,
    };
  }

  try {
    return await work({ dir, slack, launch, replica, database: () => freshDatabase(cluster.url) });
  } finally {
    await Promise.all(stops.map((stop) => stop()));
    await slack.close();
    await cluster.stop();
    rmSync(dir, { recursive: true, force: true });
  }
}
