import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../support/cluster.ts";
import { startProxy } from "../../support/proxy.ts";

const SKEW = new URL("./skew.mjs", import.meta.url).href;
const MOST_STARTS = 20;

/** A replica as a child process, with a proxy in front (`front`) and one on its way to Postgres (`back`). */
export async function createReplica(name, { command, policyPath, env }) {
  const port = await freePort();
  const front = await startProxy(`http://127.0.0.1:${port}`);
  const back = await startProxy(env.DATABASE_URL);
  let child = null;
  let exited = Promise.resolve();
  let closed = false;

  /** Resolves to whether it became ready. It does not if Postgres is away. */
  function launch() {
    const args = ["--import", SKEW, command, "serve", "--policy", policyPath, "--port", String(port)];
    const started = spawn(process.execPath, args, {
      env: { ...env, DATABASE_URL: back.url },
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    child = started;
    exited = once(started, "exit");
    return new Promise((resolve) => {
      let ready = false;
      for (const stream of [started.stdout, started.stderr]) {
        stream.setEncoding("utf8").on("data", (text) => {
          replica.log += text;
          ready ||= text.includes('"msg":"ready"');
          if (ready) resolve(true);
        });
      }
      started.on("close", (code, signal) => {
        if (ready && signal !== "SIGKILL") replica.crashes.push(replica.log.slice(-600) || `exit ${code}`);
        resolve(false);
      });
    });
  }

  const replica = {
    name,
    url: new URL(front.url).origin,
    front,
    back,
    log: "",
    /** Its last words, for each exit that the run did not cause. */
    crashes: [],
    /** Whether a fault has it. */
    busy: false,
    async start() {
      for (let starts = 0; starts < MOST_STARTS; starts += 1) {
        if (closed || (await launch())) return;
        await sleep(200);
      }
      throw new Error(`Replica ${name} does not start:\n${replica.log.slice(-1000)}`);
    },
    async kill() {
      child?.kill("SIGKILL");
      await exited;
    },
    freeze: () => child.kill("SIGSTOP"),
    thaw: () => child.kill("SIGCONT"),
    skew: (clocks) => child.send(clocks, () => {}),
    async close() {
      closed = true;
      await replica.kill();
      await Promise.all([front.close(), back.close()]);
    },
  };
  return replica;
}
