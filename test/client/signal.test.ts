import { expect, onTestFinished, test, vi } from "vitest";
import { faultyProxy } from "./faults.ts";
import { FROM_SOURCE, startNode } from "./processes.ts";
import { facts, SMALL, until, useShop } from "./shop.ts";

const shop = useShop();

async function watched(options = {}, fault = undefined) {
  const registered = [];
  const proxy = await faultyProxy(
    shop.url,
    (seen) => fault?.(seen) ?? (() => registered.push(...(seen.body?.runs ?? []))),
  );
  const client = shop.client({ url: proxy.url, ...options });
  onTestFinished(() => client.close());
  const listen = async (...runs) => {
    const signals = runs.map((run) => run.signal);
    await until(() =>
      expect(registered.map(({ run_id }) => run_id)).toEqual(
        expect.arrayContaining(runs.map(({ id }) => id)),
      ),
    );
    return signals;
  };
  return { proxy, client, listen };
}

const aborted = (signal) => until(() => expect(signal.aborted).toBe(true));

test("a kill is pushed to its run and its sub-runs, and to no other", async () => {
  const { client, listen, proxy } = await watched();
  const parent = client.run();
  const [own, child, other] = await listen(parent, client.run({ parent }), client.run());
  await shop.kill("run", parent.id, "Looping");
  await Promise.all([aborted(own), aborted(child)]);
  expect(child.reason).toMatchObject({
    name: "RunHalted",
    code: "killed",
    message: expect.stringContaining(` halted run ${parent.id}: Looping`),
  });
  expect(other.aborted).toBe(false);
  expect(proxy.to("/v1/events")).toHaveLength(1);
  expect(proxy.to("/v1/runs")).toHaveLength(1);
});

test("a kill of a user, or of everything, reaches runs that have made no call", async () => {
  const { client, listen } = await watched();
  const [kavya, other] = await listen(client.run({ user: "kavya" }), client.run());
  await shop.kill("user", "kavya");
  await aborted(kavya);
  expect(other.aborted).toBe(false);
  await shop.kill("all");
  await aborted(other);
});

test("a budget spent by a sub-run elsewhere aborts the run", async () => {
  const { client, listen } = await watched();
  const run = client.run({ user: "asha" });
  await listen(run);
  await expect(shop.run({ parent: run }).step({ costUsd: 5 })).rejects.toThrow();
  await aborted(run.signal);
  expect(run.halted.code).toBe("budget");
});

test("a run that was killed before it listened is aborted", async () => {
  const { client } = await watched();
  const run = client.run();
  await run.step({ costUsd: 0 });
  await shop.kill("run", run.id);
  await aborted(run.signal);
});

test("a kill stops a tool in flight", async () => {
  const run = shop.run();
  const slow = run.tool("refund_order", async (_args, { signal }) => {
    await shop.kill("run", run.id);
    await aborted(signal);
    signal.throwIfAborted();
  });
  await expect(slow(SMALL, { facts })).rejects.toMatchObject({ name: "RunHalted" });
});

test("a silent stream is replaced, and the kill that it hid arrives", async () => {
  const { client, listen, proxy } = await watched({ silenceMs: 1000 });
  const run = client.run();
  await listen(run);
  proxy.streams.at(-1).silence();
  await shop.kill("run", run.id);
  await aborted(run.signal);
  expect(proxy.to("/v1/events").at(-1).headers["last-event-id"]).toBeDefined();
});

test("a kill that came and went while the stream was down still arrives", async () => {
  let down = false;
  const onError = vi.fn();
  const { client, listen, proxy } = await watched({ onError }, () => (down ? "refuse" : undefined));
  const run = client.run();
  await listen(run);
  down = true;
  proxy.streams[0].cut();
  await shop.resume(await shop.kill("run", run.id));
  await until(() => expect(proxy.to("/v1/events").length).toBeGreaterThan(3));
  down = false;
  await aborted(run.signal);
  expect(onError).toHaveBeenCalledOnce();
});

test("more runs than one request takes are all watched", async () => {
  const { client, proxy } = await watched();
  const signals = Array.from({ length: 1001 }, () => client.run({ user: "crowd" }).signal);
  await until(() => expect(proxy.to("/v1/runs").map(({ body }) => body.runs.length)).toEqual([1000, 1]));
  await shop.kill("user", "crowd");
  await until(() => expect(signals.every((signal) => signal.aborted)).toBe(true));
});

test("no stream is opened for a run whose signal nobody reads, and an ended run is not watched", async () => {
  const { client, listen, proxy } = await watched();
  await client.run({ user: "asha" }).tool("refund_order", () => "paid", { facts })(SMALL);
  expect(proxy.to("/v1/events")).toHaveLength(0);
  const ended = client.run({ user: "leaver" });
  const [signal, witness] = await listen(ended, client.run({ user: "leaver" }));
  ended.end();
  await shop.kill("user", "leaver");
  await aborted(witness);
  expect(signal.aborted).toBe(false);
});

function withCollector(script) {
  const prelude = `
    import { once } from "node:events";
    import { setTimeout as sleep } from "node:timers/promises";
    import { Countersign } from "countersign";
    const client = new Countersign();
    const collect = async () => { await sleep(10); gc(); };`;
  return startNode([...FROM_SOURCE, "--expose-gc", "--input-type=module", "-e", prelude + script], shop.env);
}

test("a kill reaches code that nothing but the signal keeps alive, and listening keeps no process alive", async () => {
  const user = crypto.randomUUID();
  const { output, finished, child } = withCollector(`
    const run = () => client.run({ user: "${user}" });
    const heard = (name) => () => console.log(name);
    once(run().signal, "abort").then(heard("awaited"));
    run().signal.addEventListener("abort", heard("listener"));
    once(AbortSignal.any([run().signal, new AbortController().signal]), "abort").then(heard("joined"));
    const facts = { order: { owner: "${user}", amount_inr: 1200 } };
    for (const signal of [undefined, new AbortController().signal]) {
      await new Promise((started) => {
        const wait = (_, execution) => once(execution.signal, "abort", started());
        run().tool("refund_order", wait, { facts })({ order_id: "GC", amount_inr: 1 }, { signal }).then(heard("tool"));
      });
    }
    client.run().signal;
    for (let n = 0; n < 3; n++) await collect();
    console.log("collected");
    await once(process.stdin.resume(), "end");`);
  await until(() => expect(output.stdout).toContain("collected"));
  await shop.kill("user", user);
  await expect
    .poll(() => output.stdout.trim().split("\n").sort())
    .toEqual(["awaited", "collected", "joined", "listener", "tool", "tool"]);
  child.stdin.end();
  expect(await finished).toMatchObject({ code: 0, stderr: "" });
});

test("behind 10,000 newer runs a dropped one is forgotten, and a kept signal still fires", async () => {
  const user = crypto.randomUUID();
  const { output, finished } = withCollector(`
    const kept = client.run({ user: "${user}" }).signal;
    const dropped = new WeakRef(client.run().signal);
    for (const run of Array.from({ length: 10_000 }, () => client.run()).filter((run) => run.signal)) run.end();
    await client.run({ user: "${user}" }).step({ costUsd: 0 });
    do await collect(); while (dropped.deref());
    console.log("collected");
    while (!kept.aborted) await sleep(10);`);
  await until(() => expect(output.stdout).toContain("collected"));
  await shop.kill("user", user);
  expect(await finished).toMatchObject({ code: 0, stderr: "" });
});
