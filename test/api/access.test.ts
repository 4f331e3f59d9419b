import Ajv from "ajv/dist/2020.js";
import { beforeAll, expect, test } from "vitest";
import { note, openWorld, refund } from "../support/service.ts";

const FOR_AGENTS = [
  "POST /v1/decisions",
  "POST /v1/decisions/{id}/cancel",
  "POST /v1/runs",
  "POST /v1/runs/{run_id}/steps",
  "GET /v1/agent",
];
const FOR_BOTH = ["GET /v1/decisions/{id}", "POST /v1/decisions/{id}/result", "GET /v1/events"];
const OPEN = ["GET /healthz", "GET /readyz"];

let world;
let spec;
beforeAll(async () => {
  world = await openWorld({
    policy(policy) {
      policy.agents.support.budget = { run: { steps: 1 } };
      policy.agents.billing.requests_per_second = 50;
    },
  });
  spec = (await world.http("GET", "/openapi.json", { key: null })).body;
  return world.close;
});

test("every endpoint refuses no key, an unknown key and the wrong role", async () => {
  const routes = Object.entries(spec.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(routes).toEqual(
    expect.arrayContaining([...FOR_AGENTS, ...FOR_BOTH, ...OPEN, "GET /metrics", "GET /v1/audit"]),
  );
  for (const route of routes.filter((route) => !OPEN.includes(route))) {
    const [method, path] = route.replaceAll(/{\w+}/g, "x").split(" ");
    const keys = [
      null,
      "wrong",
      ...(FOR_BOTH.includes(route) ? [] : [FOR_AGENTS.includes(route) ? "omar" : "support"]),
    ];
    const statuses = await Promise.all(
      keys.map(async (key) => (await world.http(method, path, { key })).status),
    );
    expect({ route, statuses }).toEqual({ route, statuses: [401, 401, 403].slice(0, keys.length) });
  }
});

test("an agent cannot see, settle or cancel another's call", async () => {
  const [claimed, pending] = [
    await world.decide(note({ run_id: "own" })),
    await world.decide(refund(1200, { run_id: "own" })),
  ];
  const answers = [
    world.record(claimed.id, "billing"),
    world.result(claimed.id, { outcome: "not_run" }, "billing"),
    world.cancel(pending.id, "billing"),
  ];
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([404, 404, 404]);
  expect([(await world.record(claimed.id)).status, (await world.record(pending.id)).status]).toEqual([
    "claimed",
    "pending",
  ]);
});

test("real answers fit /openapi.json, and real requests too", async () => {
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const misfits = (schema, value) => (ajv.validate(schema, value) ? [] : ajv.errors);
  async function check(route, { id = "", ...options } = {}) {
    const [method, template] = route.split(" ");
    const { status, headers, body } = await world.http(method, template.replace(/{\w+}/, id), options);
    const { responses, requestBody } = spec.paths[template][method.toLowerCase()];
    const { schema } = (responses[status] ?? responses.default).content[
      headers.get("content-type").split(";")[0]
    ];
    expect({ route, status, misfits: misfits(schema, body) }).toEqual({
      route,
      status: options.status ?? 200,
      misfits: [],
    });
    expect(misfits(schema, {})).not.toEqual([]);
    if (options.body && !options.status)
      expect(misfits(requestBody.content["application/json"].schema, options.body)).toEqual([]);
    return body;
  }

  const request = refund(1200, { evidence: [{ label: "a", text: "b" }], metadata: { saved: 1 } });
  const { id } = await check("POST /v1/decisions", { body: request });
  await check("GET /v1/decisions", { key: "omar" });
  await check("POST /v1/decisions/{id}/review", {
    id,
    key: "omar",
    body: { action: "edit", args: { amount_inr: 900 } },
  });
  await check("POST /v1/decisions", { body: request });
  await check("POST /v1/decisions", { body: {}, status: 400 });
  await check("POST /v1/decisions/{id}/cancel", { id, status: 409 });
  const kill = await check("POST /v1/kills", {
    key: "omar",
    body: { scope: "run", target: "run-1", reason: "r" },
  });
  await check("POST /v1/runs", { body: { runs: [{ run_id: "run-1" }] } });
  for (const route of [
    "GET /v1/kills",
    "GET /v1/audit",
    "GET /v1/stats",
    "GET /v1/replicas",
    "GET /v1/audit/keys",
    "POST /v1/audit/checkpoints",
    ...OPEN,
  ]) {
    await check(route, { key: "omar" });
  }
  await check("DELETE /v1/kills/{id}", { id: kill.id, key: "omar" });
  await check("POST /v1/decisions/{id}/result", { id, body: { outcome: "succeeded" } });
  await check("GET /v1/decisions/{id}", { id });
  for (const step_id of ["1", "2"])
    await check("POST /v1/runs/{run_id}/steps", { id: "run-1", body: { step_id, cost_usd: 1 } });
  await check("POST /v1/grants", { key: "omar", body: { agent: "support", run_id: "run-1" } });
  await check("GET /v1/agent");
});

test("an agent past its rate gets 429, and nobody else does", async () => {
  let refused;
  while (!refused) {
    const burst = await Promise.all(
      Array.from({ length: 150 }, () => world.http("GET", "/v1/agent", { key: "billing" })),
    );
    refused = burst.find(({ status }) => status === 429);
  }
  expect(refused.headers.get("retry-after")).toBe("1");
  expect((await world.decide(note({ run_id: "calm" }))).decision).toBe("allow");
});
