import { once } from "node:events";
import { get } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { cli, serve } from "../support/cli.ts";
import { KEYS, setUp } from "../support/service.ts";

/** The shop with a running total, so that tests can see whether holds survive. */
export function withLimit(policy) {
  policy.limits = [
    {
      name: "refunds per order",
      tools: ["refund_order"],
      sum: "args.amount_inr",
      per: "args.order_id",
      deny_above: "facts.order.amount_inr",
    },
  ];
}

/** A world with no replica yet. `spawn` starts one as a process of its own, and `command` runs the command line. */
export async function deployment(options) {
  const world = await setUp({ ...options, replicas: 0 });
  const dataDir = join(world.dir, "data");
  const flags = ["--policy", world.policyPath, "--data-dir", dataDir];
  const command = (args, env) => cli(args, { cwd: world.dir, env: { ...world.env, ...env } });
  return {
    ...world,
    dataDir,
    command,
    /** For a start that has to fail. */
    tryServe: (env) => command(["serve", "--port", "0", ...flags], env),
    async spawn(env) {
      const replica = await serve(flags, { env: { ...world.env, ...env } });
      const signal = (name) => {
        replica.child.kill(name);
        return replica.ended;
      };
      onTestFinished(() => signal("SIGKILL"));
      await replica.printed(/connected to Slack/);
      return { ...replica, signal };
    },
  };
}

/** `env` for the embedded database with the secret that it makes itself. */
export const EMBEDDED = { DATABASE_URL: "", COUNTERSIGN_SECRET: "" };

export const firstCard = (slack) => slack.waitFor(() => slack.messages("#approvals")[0], 30_000);

/** A replica's samples, by name with labels and without the prefix. */
export async function metricsOf(replica) {
  const { text } = await replica.http("GET", "/metrics", { key: "omar" });
  const samples = [...text.matchAll(/^countersign_(.+) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]));
}

export async function statusOf(replica, path) {
  return (await replica.http("GET", path, { key: null })).status;
}

/** Collects the text of an operator's event stream, from the moment that it is open. */
export async function listen(replica) {
  const request = get(`${replica.url}/v1/events`, { headers: { authorization: `Bearer ${KEYS.omar}` } });
  onTestFinished(() => request.destroy());
  const [response] = await once(request, "response");
  const stream = { text: "", closed: new Promise((resolve) => response.on("close", resolve)) };
  response.on("error", () => {});
  response.setEncoding("utf8").on("data", (text) => {
    stream.text += text;
  });
  return stream;
}

/** `audit verify` against a replica, as an auditor runs it. */
export function verify(replica, ...flags) {
  return cli(["audit", "verify", ...flags], {
    env: { COUNTERSIGN_URL: replica.url, COUNTERSIGN_KEY: KEYS.omar },
  });
}

export async function checkpointOf(replica) {
  return (await replica.http("POST", "/v1/audit/checkpoints", { key: "omar" })).body;
}
