import { expect, test } from "vitest";
import { note, refund, setUp } from "../support/service.ts";

const register = (world, runs) => world.http("POST", "/v1/runs", { body: { runs } });
const deletion = (rest) => note({ tool: "delete_account", args: { account: "x" }, ...rest });
const withRunBudget = (run) =>
  setUp({
    policy(policy) {
      policy.agents.support.budget = { run };
    },
  });

test("a run given too many ancestors afterwards is refused, and holds up no kill, resume or expiry", async () => {
  const world = await setUp();
  const request = refund(1200, { run_id: "r0" });
  const { id } = await world.decide(request);
  const link = (n) => ({ run_id: `r${n}`, parent_run_id: `r${n + 1}` });
  for (const from of [0, 550]) {
    await register(
      world,
      Array.from({ length: 550 }, (_, n) => link(from + n)),
    );
  }
  expect(await world.decide(request)).toMatchObject({ status: 409 });

  const kill = await world.kill("all");
  expect(await world.resume(kill.id)).toMatchObject({ active: false });
  expect(await world.record(id)).toMatchObject({ status: "cancelled" });
});

test.each([
  ["its run", { run_id: "sub", user: "U0MEERA" }],
  ["its run's parent", { run_id: "root", user: "meera@acme.com" }],
])("nobody approves a call once %s turns out to be theirs", async (_, run) => {
  const world = await setUp();
  const { id } = await world.decide(deletion({ run_id: "sub", parent_run_id: "root" }));
  await register(world, [run]);
  expect(await world.review(id)).toMatchObject({ status: 403, code: "own_call" });
  expect(await world.review(id, undefined, "omar")).toMatchObject({ status: "approved" });
});

test("a new parent does not start a run's clock again", async () => {
  const world = await withRunBudget({ seconds: 600 });
  await world.decide(note());
  await world.advance(400_000);
  expect(await world.decide(note({ parent_run_id: "root" }))).toMatchObject({ code: "allowed" });
  await world.advance(400_000);
  expect(await world.decide(note())).toMatchObject({ code: "budget" });
});

test("a run takes what it was granted along to a new parent", async () => {
  const world = await withRunBudget({ calls: 1 });
  await world.decide(note());
  expect(await world.decide(note())).toMatchObject({ code: "budget" });
  await world.http("POST", "/v1/grants", { key: "omar", body: { agent: "support", run_id: "run-1" } });
  expect(await world.decide(note({ parent_run_id: "root" }))).toMatchObject({ code: "allowed" });
  expect(await world.decide(note())).toMatchObject({ code: "budget" });
});
