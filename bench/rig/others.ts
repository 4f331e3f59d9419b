// What Countersign is compared with. None is a dependency: OPA and CERBOS name the programs.
import { cpSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { stringify } from "yaml";
import { freePort } from "../../test/support/cluster.ts";
import { inBench, JSON_BODY } from "./rig.ts";

export const TSX = ["--import", createRequire(import.meta.url).resolve("tsx")];

/** Its decision log goes to the console, and so to a file. Request logging is off. */
export async function startOpa({ launch }) {
  const address = `127.0.0.1:${await freePort()}`;
  const flags = ["run", "--server", "--addr", address, "--skip-version-check", "--log-level", "error"];
  const args = [...flags, "--set", "decision_logs.console=true", inBench("policies/shop.rego")];
  return {
    ...(await launch(process.env.OPA ?? "opa", args, `http://${address}/health`)),
    name: "OPA",
    endpoint: `http://${address}/v1/data/shop/decision`,
    headers: JSON_BODY,
    wrap: (input) => ({ input }),
    verdict: (answer) => answer.result,
  };
}

export async function startCerbos({ dir, launch }) {
  const [address, grpc] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  cpSync(inBench("policies/cerbos.yaml"), join(dir, "cerbos/call.yaml"));
  const config = {
    server: { httpListenAddr: address, grpcListenAddr: grpc, metricsEnabled: false },
    storage: { driver: "disk", disk: { directory: join(dir, "cerbos"), watchForChanges: false } },
    audit: {
      enabled: true,
      accessLogsEnabled: false,
      backend: "file",
      file: { path: join(dir, "cerbos-audit.log") },
    },
    telemetry: { disabled: true },
  };
  writeFileSync(join(dir, "cerbos-config.yaml"), stringify(config));
  const args = ["server", "--config", join(dir, "cerbos-config.yaml"), "--log-level", "error"];
  return {
    ...(await launch(process.env.CERBOS ?? "cerbos", args, `http://${address}/_cerbos/health`, {
      CERBOS_NO_TELEMETRY: "1",
    })),
    name: "Cerbos",
    endpoint: `http://${address}/api/check/resources`,
    headers: JSON_BODY,
    cannotAsk: true,
    wrap: ({ run_id, call_id, user, tool, args, facts }) => ({
      principal: { id: user, roles: ["customer"] },
      resources: [
        { actions: [tool], resource: { kind: "call", id: call_id, attr: { run_id, args, facts } } },
      ],
    }),
    verdict: (answer) => (Object.values(answer.results[0].actions)[0] === "EFFECT_ALLOW" ? "allow" : "deny"),
  };
}

export async function startBareRoute({ launch, database }) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/`;
  const running = await launch(
    process.execPath,
    [...TSX, inBench("rig/bare-route.ts"), port, await database()],
    url,
  );
  return {
    ...running,
    name: "Fastify and one INSERT",
    endpoint: url,
    headers: JSON_BODY,
    wrap: (request) => request,
  };
}
