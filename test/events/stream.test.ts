import { expect, onTestFinished, test } from "vitest";
import { streamEvent } from "../../src/api/contract.ts";
import { KEYS, note, refund, setUp } from "../support/service.ts";

/** The events of one stream, as they arrive, once it is ready. */
async function listen(world, key, headers) {
  const closing = new AbortController();
  onTestFinished(() => closing.abort());
  const response = await fetch(`${world.url}/v1/events`, {
    headers: { authorization: `Bearer ${KEYS[key]}`, ...headers },
    signal: closing.signal,
  });
  const events = [];
  (async () => {
    let text = "";
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      const all = [...text.matchAll(/id: (\d+)\nevent: \w+\ndata: (.*)\n\n/g)];
      events.push(
        ...all.slice(events.length).map(([, seq, data]) => ({ seq, ...streamEvent.parse(JSON.parse(data)) })),
      );
    }
  })().catch(() => {});
  await expect.poll(() => events[0]?.type).toBe("ready");
  return events;
}

const types = (events) => events.map(({ type }) => type);

test("an agent hears of its own runs only, an operator of all, and a stream resumes where it left off", async () => {
  const world = await setUp({
    policy: (policy) => Object.assign(policy.agents.support, { budget: { run: { steps: 1 } } }),
  });
  const [support, billing, omar] = await Promise.all(
    ["support", "billing", "omar"].map((key) => listen(world, key)),
  );
  await world.http("POST", "/v1/runs", { body: { runs: [{ run_id: "sub", parent_run_id: "run-1" }] } });
  await world.review((await world.decide(refund())).id);
  await world.resume((await world.kill("run", "run-1")).id);
  for (const step_id of ["1", "2"]) await world.step("sub", { step_id, cost_usd: 0 });
  await world.kill("all");

  const all = ["ready", "review", "review", "kill", "review", "resume", "budget", "kill"];
  await expect.poll(() => [support, omar, billing].map(types)).toEqual([all, all, ["ready", "kill"]]);
  expect(support[3]).toMatchObject({ scope: "run", target: "run-1", runs: ["run-1", "sub"] });
  expect(support[6].runs).toEqual(["run-1", "sub"]);
  expect(billing[1]).toMatchObject({ scope: "all", runs: "all" });

  const resumed = await listen(world, "support", { "last-event-id": support[3].seq });
  await expect.poll(() => resumed.slice(1)).toEqual(support.slice(4));
});

test("registering runs says which are halted, and one conflict spoils no other", async () => {
  const world = await setUp();
  await world.decide(note({ run_id: "taken", user: "ravi" }));
  await world.kill("user", "asha");
  const runs = [{ run_id: "a", user: "asha" }, { run_id: "b" }, { run_id: "taken", user: "asha" }];
  expect((await world.http("POST", "/v1/runs", { body: { runs } })).body.runs).toMatchObject([
    { halted: { code: "killed" } },
    { halted: null },
    { error: expect.stringContaining("another user") },
  ]);
});
