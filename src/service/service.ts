import type { Logger } from "pino";
import type { Api } from "../api/api.ts";
import { createServer } from "../api/server.ts";
import { runTimers } from "../approvals/timers.ts";
import { startCheckpoints } from "../audit/checkpoints/start.ts";
import { startFeed } from "../events/feed.ts";
import { finishKills } from "../kills/sweep.ts";
import { Ledger } from "../ledger/ledger.ts";
import { startHeartbeat } from "../replicas/heartbeat.ts";
import { startSlack } from "../slack/start.ts";
import { startDigest } from "../stats/digest.ts";
import { startWebhooks } from "../webhooks/start.ts";
import type { Core } from "./core.ts";
import { guardsOf, loadUsablePolicy, reread } from "./live-policy.ts";
import { createLog } from "./log.ts";
import { startLoop } from "./loop.ts";
import { openStorage } from "./storage.ts";

const TIMERS_EVERY_MS = 250;

export interface ServiceOptions {
  policyPath: string;
  env: NodeJS.ProcessEnv;
  port: number;
  host: string;
  dataDir: string;
  log?: Logger;
  /** Added to the database's clock. Tests pass time with it. */
  clockOffset?: () => number;
}

export interface Service {
  url: string;
  core: Core;
  /** Reads the policy file again. False if it was refused and the old policy stays. */
  reload(): Promise<boolean>;
  /** Stops taking requests, finishes those under way, and closes the database. */
  stop(): Promise<void>;
}

/** Starts one replica. */
export async function startService(options: ServiceOptions): Promise<Service> {
  const { policyPath, env, port, host, dataDir, log = createLog(env.LOG_LEVEL ?? "info") } = options;
  let policy = await loadUsablePolicy(policyPath, env, log);
  const { db, keyring } = await openStorage(env, dataDir);

  let server: Api | undefined;
  const parts: { stop(): Promise<unknown> }[] = [];
  const running = <Part extends (typeof parts)[number]>(part: Part): Part => {
    parts.push(part);
    return part;
  };
  async function stop(): Promise<void> {
    await server?.close();
    // Together: while the database is away, each of them waits out a query's timeout.
    await Promise.all(parts.splice(0).map((part) => part.stop()));
    await db.close();
  }

  try {
    const ledger = new Ledger(db.line, log, options.clockOffset);
    await ledger.ping();
    const feed = running(await startFeed(db, log));
    ledger.onNotable = feed.wake;
    const guard = guardsOf(() => policy, keyring);
    const core: Core = {
      db,
      ledger,
      feed,
      keyring,
      log,
      env,
      guard,
      policy: () => policy,
      now: () => ledger.now(),
    };

    const slack = running(startSlack(core));
    running(startLoop("timers", TIMERS_EVERY_MS, log, () => runTimers(core)));
    running(startLoop("kills", TIMERS_EVERY_MS, log, () => finishKills(core)));
    running(await startWebhooks(core));
    running(await startCheckpoints(core));
    running(startDigest(core));
    const heartbeat = running(startHeartbeat(core));

    server = await createServer(core, slack);
    const url = await server.listen({ port, host, backlog: 4096 });
    log.info({ url, database: db.kind, policy: policy.hash, replica: ledger.replica }, "ready");

    async function reload(): Promise<boolean> {
      const next = await reread(core, policyPath);
      policy = next ?? policy;
      heartbeat.wake();
      return next !== undefined;
    }
    return { url, core, reload, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
