import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { runTimers } from "../../src/approvals/timers.ts";
import { createLog } from "../../src/service/log.ts";
import { startService } from "../../src/service/service.ts";
import { startStandIn } from "../../src/standin/index.ts";
import { apiAt } from "./api.ts";
import { freshDatabase, hasPostgres, SECRET } from "./database.ts";
import { shopPolicy } from "./shop.ts";

export { hasPostgres } from "./database.ts";
export { KEYS, note, refund, shared, shopPolicy } from "./shop.ts";

function policyText(policy) {
  if (typeof policy === "string") return policy;
  return stringify(typeof policy === "function" ? shopPolicy(policy) : policy, {
    aliasDuplicateObjects: false,
  });
}

/**
 * The service on a fresh database, connected to a Slack stand-in. Call `close()` afterwards; inside a test,
 * `setUp` does that for you. The result has the first replica's `url`, `core` and API (see api.ts).
 *
 * `policy` is YAML text, an object, or a function that changes the shop's. `transport` is "socket" or "http".
 * `replicas` above 1 needs `hasPostgres`. `standIn` holds the stand-in's options.
 */
export async function openWorld({
  policy = shopPolicy(),
  transport = "socket",
  replicas = 1,
  standIn,
  env: extra,
} = {}) {
  const dir = mkdtempSync(join(tmpdir(), "countersign-test-"));
  const policyPath = join(dir, "countersign.yaml");
  writeFileSync(policyPath, policyText(policy));
  let offset = 0;
  const slack = await startStandIn({
    now: () => Date.now() + offset,
    ackTimeoutMs: 20_000,
    triggerTtlMs: 20_000,
    ...standIn,
  });
  const database = hasPostgres && !extra?.DATABASE_URL ? { DATABASE_URL: await freshDatabase() } : {};
  const env = { ...slack.env(transport), ...database, COUNTERSIGN_SECRET: SECRET, ...extra };
  const logs = [];
  const log = createLog("debug", { write: (line) => logs.push(line) });
  const running = [];
  const reroute = () => transport === "http" && slack.deliverTo(running.map(({ url }) => url));

  async function addReplica(moreEnv) {
    const dataDir = join(dir, "data");
    const options = { policyPath, port: 0, host: "127.0.0.1", dataDir, log, clockOffset: () => offset };
    const sockets = slack.sockets();
    const service = await startService({ ...options, env: { ...env, ...moreEnv } });
    const stop = async () => {
      if (running.includes(replica)) running.splice(running.indexOf(replica), 1);
      reroute();
      await service.stop();
    };
    const replica = { ...service, ...apiAt(service.url), stop };
    running.push(replica);
    reroute();
    if (transport === "socket") await slack.waitFor(() => slack.sockets() > sockets, 30_000);
    return replica;
  }

  async function close() {
    slack.faults.clear();
    await Promise.all([...running].map((replica) => replica.stop()));
    await slack.close();
    rmSync(dir, { recursive: true, force: true });
  }

  try {
    for (let n = 0; n < replicas; n += 1) await addReplica();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    ...running[0],
    replicas: running,
    slack,
    logs,
    env,
    dir,
    policyPath,
    addReplica,
    close,
    /** Moves the clock of every replica and of the stand-in on. With `sweep: false` timers fire in their own time. */
    async advance(ms, { sweep = true } = {}) {
      offset += ms;
      while (sweep && (await runTimers(running[0].core)));
    },
    /** Writes another policy and reloads every replica. */
    async setPolicy(next) {
      writeFileSync(policyPath, policyText(next));
      return (await Promise.all(running.map((replica) => replica.reload()))).every(Boolean);
    },
  };
}

/** `openWorld`, closed when the current test ends. */
export async function setUp(options) {
  const world = await openWorld(options);
  onTestFinished(world.close);
  return world;
}
