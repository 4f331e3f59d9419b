import assert from "node:assert/strict";
import { KEYS } from "../../test/support/shop.ts";
import { ASKED, fresh } from "../rig/mix.ts";
import { claimedCall, inParallel, newId, noteCall, pendingCall, prose, several } from "./inputs.ts";

export async function endpoints(bench) {
  /** Times `route`. `before` may give each sample its own `path` and `body`. */
  function endpoint(route, { key = "omar", once, label = "", before, ...options }, holds) {
    const [method, path] = route.split(" ");
    const prepare = async () => {
      const request = { path, ...(await before?.()) };
      return { path: request.path, body: request.body && JSON.stringify(request.body) };
    };
    const time = once ? bench.timeOnce : bench.time;
    return time(`\`${route}\`${label}`, { ...options, before: prepare }, async ({ path, body }) => {
      const answer = await bench.service.http(method, path, { key, body });
      assert(answer.status === 200 && holds(answer.body ?? answer.text), answer.text.slice(0, 500));
    });
  }
  // Reviews come last, since their cards keep the service busy afterwards.
  for (const group of [fixed, calls, halts, reviews]) await group(endpoint, bench);
}

async function fixed(endpoint, { service, timeOnce }) {
  const once = true;
  await endpoint("GET /healthz", { once }, Boolean);
  await endpoint("GET /readyz", { once }, Boolean);
  await endpoint("GET /metrics", { once }, (text) => text.includes("# TYPE"));
  await endpoint("GET /openapi.json", { once }, ({ paths }) => paths["/v1/decisions"]);
  await endpoint("GET /v1/replicas", { once }, ({ replicas }) => replicas.length === 1);
  await endpoint("GET /v1/agent", { once, key: "support" }, ({ tools }) => tools.includes("save_note"));
  await endpoint("GET /v1/audit/keys", { once }, ({ keys }) => keys.length === 1);
  await timeOnce("`GET /v1/events`, to the first event", {}, async () => {
    const headers = { authorization: `Bearer ${KEYS.support}` };
    const events = (await fetch(`${service.url}/v1/events`, { headers })).body.getReader();
    assert.match(Buffer.from((await events.read()).value).toString(), /ready/);
    await events.cancel();
  });
}

async function calls(endpoint, { service, scale }) {
  const [key, size] = ["support", `${scale} KB`];
  const allowed = ({ decision }) => decision === "allow";
  const decision = (kilobytes) => ({
    key,
    size: `${kilobytes} KB`,
    before: () => ({ body: noteCall(kilobytes) }),
  });
  await endpoint("POST /v1/decisions", { ...decision(scale), samples: 90 }, allowed);
  await endpoint("POST /v1/decisions", { ...decision(100 * scale), samples: 5, label: ", large" }, allowed);

  const id = await claimedCall(service, scale);
  const read = () => ({ path: `/v1/decisions/${id}` });
  await endpoint("GET /v1/decisions/:id", { size, before: read }, (call) => call.id === id);
  const result = async () => ({
    path: `/v1/decisions/${await claimedCall(service, scale)}/result`,
    body: { outcome: "succeeded", summary: prose(1000 * scale) },
  });
  const reported = ({ status }) => status === "succeeded";
  await endpoint("POST /v1/decisions/:id/result", { key, size, before: result }, reported);

  const runs = () => ({ body: { runs: several(100 * scale, () => ({ run_id: newId("run") })) } });
  const registering = { key, size: `${100 * scale} runs`, samples: 5, before: runs };
  await endpoint("POST /v1/runs", registering, (answer) => answer.runs.length === 100 * scale);

  const run_id = newId("run");
  const step = () => ({ step_id: newId("step"), model: "small", input_tokens: 2000, output_tokens: 200 });
  await inParallel(50 * scale, () => service.step(run_id, step()));
  const charge = () => ({ path: `/v1/runs/${run_id}/steps`, body: step() });
  await endpoint(
    "POST /v1/runs/:id/steps",
    { key, size: `after ${50 * scale} steps`, before: charge },
    allowed,
  );
  const grant = () => ({ body: { agent: "support", run_id, amounts: { steps: 1 } } });
  await endpoint("POST /v1/grants", { once: true, before: grant }, ({ granted }) => granted.steps > 0);

  const page = {
    size: `${100 * scale} entries`,
    samples: 9,
    before: () => ({ path: `/v1/audit?limit=${100 * scale}` }),
  };
  await endpoint("GET /v1/audit", page, ({ entries }) => entries.length === 100 * scale);
  const appended = async () => void (await claimedCall(service));
  await endpoint(
    "POST /v1/audit/checkpoints",
    { once: true, samples: 9, before: appended },
    ({ seq }) => seq > 0,
  );
  await endpoint("GET /v1/audit/prune", { once: true }, (plan) => "through" in plan);
}

async function halts(endpoint, { service, scale }) {
  const standing = await inParallel(20 * scale, () => service.kill("run", newId("run")));
  const size = `${standing.length} in force`;
  await endpoint("GET /v1/kills", { size }, ({ kills }) => kills.length >= standing.length);
  const halted = async () => ({ path: `/v1/kills/${(await service.kill("run", newId("run"))).id}` });
  await endpoint("DELETE /v1/kills/:id", { size, samples: 9, before: halted }, ({ active }) => !active);

  const waiting = async () => {
    const user = newId("user");
    await inParallel(10 * scale, () => service.decide(fresh(ASKED, { user })));
    return { body: { scope: "user", target: user, reason: "a benchmark" } };
  };
  const killing = { size: `cancels ${10 * scale}`, samples: 3, before: waiting };
  await endpoint("POST /v1/kills", killing, ({ cancelled }) => cancelled === 10 * scale);
}

async function reviews(endpoint, { service, scale }) {
  const on = (action, body) => ({
    size: `${scale} KB`,
    samples: 9,
    before: async () => ({ path: `/v1/decisions/${await pendingCall(service, scale)}/${action}`, body }),
  });
  const is = (wanted) => (call) => call.status === wanted;
  await endpoint("POST /v1/decisions/:id/review", on("review", { action: "approve" }), is("approved"));
  await endpoint("POST /v1/decisions/:id/cancel", { ...on("cancel"), key: "support" }, is("cancelled"));

  const count = 50 * scale;
  await inParallel(count, () => pendingCall(service));
  const page = {
    size: `${count} requests`,
    samples: 9,
    before: () => ({ path: `/v1/decisions?limit=${count}` }),
  };
  await endpoint("GET /v1/decisions", page, ({ decisions }) => decisions.length === count);
}
