import { setMaxListeners } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Countersign } from "../client/index.ts";
import { generateKey } from "../policy/keys.ts";
import { createLog } from "../service/log.ts";
import { type Service, startService } from "../service/service.ts";
import { DEFAULTS } from "../setup/defaults.ts";
import { DEFAULT_CHANNELS, type StandIn, startStandIn } from "../standin/index.ts";
import { demoPolicy } from "./policy.ts";
import { Tour } from "./tour.ts";

const CHANNELS = [
  ...DEFAULT_CHANNELS.filter(({ name }) => ["approvals", "on-call", "security", "audit"].includes(name)),
  { id: "C0MANAGERS", name: "managers" },
];
// Longer than Slack's 3 s, so that a busy laptop does not spoil a click.
const CLICK_MS = 20_000;

interface DemoOptions {
  /** The page's port. Default: any free one. */
  port?: number;
  /** Gets each line of the Agent panel. */
  print(line: string): void;
  /** Added to the clocks. Tests pass time with it. */
  clockOffset?: () => number;
}

export interface Demo {
  slack: StandIn;
  service: Service;
  tour: Tour;
  operatorKey: string;
  policyPath: string;
  /** Stops everything and removes its folder. */
  stop(): Promise<void>;
}

/** The real service and the stand-in, in a temporary folder. It takes nothing from the environment. */
export async function startDemo({ port, print, clockOffset = () => 0 }: DemoOptions): Promise<Demo> {
  const slack = await startStandIn({
    port,
    channels: CHANNELS,
    now: () => Date.now() + clockOffset(),
    ackTimeoutMs: CLICK_MS,
    triggerTtlMs: CLICK_MS,
  });
  const folder = mkdtempSync(join(tmpdir(), "countersign-demo-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  process.once("exit", remove);
  async function tidy(): Promise<void> {
    await slack.close();
    process.off("exit", remove);
    remove();
  }

  const [agentKey, operatorKey] = [generateKey(), generateKey()];
  const policyPath = join(folder, DEFAULTS.policy);
  writeFileSync(policyPath, demoPolicy({ agent: agentKey.hash, operator: operatorKey.hash }));
  const service = await startService({
    policyPath,
    env: slack.env("socket"),
    port: 0,
    host: "127.0.0.1",
    dataDir: join(folder, "data"),
    log: createLog("warn", process.stderr),
    clockOffset,
  }).catch(async (error) => {
    await tidy();
    throw error;
  });

  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const endpoint = { url: service.url, key: agentKey.key };
  const client = new Countersign(endpoint);
  const tour = new Tour({
    client,
    endpoint,
    signal: ending.signal,
    print(line) {
      slack.log(line);
      print(line);
    },
  });

  async function stop(): Promise<void> {
    ending.abort();
    await tour.ended();
    client.close();
    await service.stop();
    await tidy();
  }
  return { slack, service, tour, operatorKey: operatorKey.key, policyPath, stop };
}
