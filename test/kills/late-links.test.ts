import { afterEach, expect, test, vi } from "vitest";
import { getKill, killsStillCancelling, openCalls } from "../../src/kills/queries.ts";
import { sweep } from "../../src/kills/sweep.ts";
import { note, setUp } from "../support/service.ts";

const register = (world, ...runs) => world.http("POST", "/v1/runs", { body: { runs } });
const deletion = (rest) => note({ tool: "delete_account", args: { account: "x" }, ...rest });
const statusOf = async (world, { id }) => (await world.record(id)).status;

vi.mock("../../src/kills/queries.ts", { spy: true });
afterEach(() => vi.resetAllMocks());

test.each([
  ["its run gains a halted parent", ["run", "top"], { run_id: "leaf", parent_run_id: "top" }],
  ["its run gains a halted user", ["user", "asha"], { run_id: "leaf", user: "asha" }],
  [
    "its run gains a parent of a halted agent",
    ["agent", "billing"],
    { run_id: "leaf", parent_run_id: "top", parent_agent: "billing" },
  ],
  [
    "its unseen parent appears under a halted run",
    ["run", "top"],
    { run_id: "middle", parent_run_id: "top" },
  ],
  ["its unseen parent appears with a halted user", ["user", "asha"], { run_id: "middle", user: "asha" }],
])("a request is cancelled, with no click or claim, when %s", async (_, target, link) => {
  const world = await setUp();
  const run = link.run_id === "middle" ? { run_id: "leaf", parent_run_id: "middle" } : { run_id: "leaf" };
  const pending = await world.decide(deletion(run));
  const approved = await world.decide(note({ ...run, claim: false }));
  const bystander = await world.decide(deletion({ run_id: "other" }));
  const card = await world.slack.waitFor(() => world.slack.messages("#approvals")[0], 20_000);
  const kill = await world.kill(...target);
  expect(kill.cancelled).toBe(0);

  await register(world, link);
  for (const call of [pending, approved]) await expect.poll(() => statusOf(world, call)).toBe("cancelled");
  await expect.poll(() => world.slack.textOf(world.slack.latest(card))).toContain("Cancelled");
  expect(await world.resume(kill.id)).toMatchObject({ cancelled: 2 });
  expect(await statusOf(world, bystander)).toBe("pending");

  const notices = () => world.slack.messages("#on-call").map(({ text }) => text);
  await expect.poll(() => notices().at(-1)).toMatch(/^Resumed/);
  expect(notices()).toHaveLength(2);
});

/** A pending request whose run has come under a kill, and which nothing has cancelled yet. */
async function linkedLate() {
  // Keeps the timers away from it.
  vi.mocked(killsStillCancelling).mockResolvedValue([]);
  const world = await setUp();
  const call = await world.decide(deletion({ run_id: "leaf" }));
  const kill = await world.kill("run", "top");
  await register(world, { run_id: "leaf", parent_run_id: "top" });
  return { world, call, kill };
}

test("a resume right after the link cancels the request first", async () => {
  const { world, call, kill } = await linkedLate();
  await world.resume(kill.id);
  expect(await statusOf(world, call)).toBe("cancelled");
});

test("another replica cancels it if the one that stored the link never does", async () => {
  const { world, call } = await linkedLate();
  expect(await statusOf(world, call)).toBe("pending");
  await world.stop();
  vi.mocked(killsStillCancelling).mockReset();
  const next = await world.addReplica();
  await expect.poll(() => statusOf(next, call)).toBe("cancelled");
});

test("a sweep that began before a link does not count as the last", async () => {
  const { world, kill } = await linkedLate();
  const seen = await getKill(world.core.db.orm, kill.id);
  await register(world, { run_id: "second" });
  await register(world, { run_id: "second", parent_run_id: "top" });
  const swept = await sweep(world.core, seen);
  expect(swept.cancelled).toBeUndefined();
  expect((await sweep(world.core, swept)).cancelled).toBe(1);
});

/** Links one more waiting run under `top` after each of the next `count` sweeps has listed its calls. */
async function linkMeanwhile(world, count) {
  const runs = Array.from({ length: count }, (_, n) => `late-${n}`);
  const calls = await Promise.all(runs.map((run_id) => world.decide(deletion({ run_id }))));
  const actual = await vi.importActual("../../src/kills/queries.ts");
  vi.mocked(openCalls).mockImplementation(async (orm, target) => {
    const ids = await actual.openCalls(orm, target);
    if (runs.length > 0) await register(world, { run_id: runs.pop(), parent_run_id: "top" });
    return ids;
  });
  return { calls, runs };
}

test("a resume sweeps again for the links that are made while it is under way", async () => {
  const { world, kill } = await linkedLate();
  const { calls } = await linkMeanwhile(world, 2);
  await world.resume(kill.id);
  for (const call of calls) expect(await statusOf(world, call)).toBe("cancelled");
});

test("an agent that keeps linking runs cannot hold a resume off", async () => {
  const { world, kill } = await linkedLate();
  const { runs } = await linkMeanwhile(world, 20);
  expect(await world.resume(kill.id)).toMatchObject({ active: false });
  expect(runs.length).toBeGreaterThan(0);
});

test("a new run under a kill has nothing to cancel, and starts no sweep", async () => {
  const world = await setUp();
  const { id } = await world.kill("user", "asha");
  const before = await getKill(world.core.db.orm, id);
  await world.decide(note({ run_id: "root", user: "asha" }));
  await world.decide(note({ run_id: "sub", parent_run_id: "root" }));
  expect(await getKill(world.core.db.orm, id)).toEqual(before);
});
