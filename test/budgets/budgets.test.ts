import { expect, test } from "vitest";
import { fromDollars } from "../../src/budgets/meter.ts";
import { windowOf } from "../../src/budgets/windows.ts";
import { note, refund, setUp } from "../support/service.ts";

const withBudget = (budget, rest) =>
  setUp({
    policy(policy) {
      policy.agents.support.budget = budget;
      Object.assign(policy, rest);
    },
  });
const nth = (n, rest) => ({
  step_id: `s${n}`,
  model: "small",
  input_tokens: 2000 + 1500 * n,
  output_tokens: 200,
  ...rest,
});
const grant = async (world, body) =>
  (await world.http("POST", "/v1/grants", { key: "omar", body: { agent: "support", ...body } })).body;

async function steps(world, count) {
  const answers = [];
  for (let n = 1; n <= count; n += 1) answers.push(await world.step("run-1", nth(n)));
  return answers;
}

test("$0.02 stops step 6, halts the run's calls and alerts the owner once, until more is granted", async () => {
  const world = await withBudget({ run: { steps: 8, usd: 0.02 } });
  const answers = await steps(world, 6);
  expect(answers.map(({ spent_usd }) => spent_usd)).toEqual([
    0.00215, 0.00505, 0.0087, 0.0131, 0.01825, 0.02415,
  ]);
  expect(answers.map(({ decision }) => decision)).toEqual([...Array(5).fill("allow"), "deny"]);
  const sentence = "I couldn't finish; a person will follow up";
  expect(answers[5]).toMatchObject({
    code: "budget",
    steps: 6,
    reason: expect.stringContaining("cost limit"),
    user_message: `${sentence}.`,
  });
  expect(await world.decide(note())).toMatchObject({
    code: "budget",
    halted: true,
    reason: expect.stringContaining(sentence),
  });
  expect((await world.decide(note({ run_id: "run-2" }))).decision).toBe("allow");
  await world.slack.waitFor(() => world.slack.messages("U0OWNER")[0]);

  expect((await grant(world, { run_id: "run-1", amounts: { usd: 0.001 } })).status).toBe(400);
  expect(await grant(world, { run_id: "run-1", amounts: { usd: 0.02 } })).toEqual({ granted: { usd: 0.02 } });
  expect((await world.step("run-1", nth(7))).decision).toBe("allow");
  const kinds = (await world.audit("run-1"))
    .map(({ type }) => type)
    .filter((type) => type.startsWith("budget"));
  expect(kinds).toEqual(["budget_stop", "budget_grant"]);
});

test("a grant of nothing that the budget limits is refused, not recorded as a raise", async () => {
  const world = await withBudget({ run: { steps: 8, usd: 0.05 } });
  await steps(world, 1);
  for (const amounts of [{}, { tokens: 5000 }, { usd: 1e-15 }]) {
    expect(await grant(world, { run_id: "run-1", amounts })).toMatchObject({
      status: 400,
      detail: expect.stringContaining("limits only steps and usd"),
    });
  }
  expect((await world.audit("run-1")).map(({ type }) => type)).toEqual(["step"]);
});

test("with $0.05, the step limit stops step 9", async () => {
  const answers = await steps(await withBudget({ run: { steps: 8, usd: 0.05 } }), 9);
  expect(answers.map(({ decision }) => decision)).toEqual([...Array(8).fill("allow"), "deny"]);
  expect(answers[8].reason).toContain("step limit");
});

test("a step is charged once, and one that cannot be priced is an error", async () => {
  const world = await withBudget({ run: { tokens: 5000 } });
  const first = await world.step("run-1", nth(1));
  expect(await world.step("run-1", nth(1))).toEqual(first);
  expect((await world.step("run-1", nth(1, { output_tokens: 1 }))).status).toBe(409);
  for (const bad of [
    { model: "smal" },
    { model: "constructor" },
    { input_tokens: -1 },
    { output_tokens: undefined },
    { cost_usd: -1 },
  ]) {
    expect((await world.step("run-1", nth(2, bad))).status).toBe(400);
  }
  expect(await world.step("run-1", nth(2))).toMatchObject({
    steps: 2,
    reason: expect.stringContaining("token limit"),
  });
});

test("sub-runs draw on their root's budget, even when linked late", async () => {
  const world = await withBudget({ run: { calls: 3 } });
  const codes = [];
  for (const run of [
    { run_id: "late" },
    { run_id: "a", parent_run_id: "root" },
    { run_id: "late", parent_run_id: "a" },
    { run_id: "root" },
    { run_id: "a" },
  ]) {
    codes.push((await world.decide(note(run))).code);
  }
  expect(codes).toEqual(["allowed", "allowed", "allowed", "budget", "budget"]);
  expect(
    (
      await world.decide(note({ run_id: "x", parent_run_id: "root", parent_agent: "support" }), {
        key: "billing",
      })
    ).code,
  ).toBe("allowed");
});

test("time spent waiting for a reviewer, or for a grant, is not the agent's", async () => {
  const world = await withBudget({ run: { seconds: 600 } });
  const request = refund();
  await world.decide(note());
  await world.advance(400_000);
  const { id } = await world.decide(request);
  await world.advance(3_000_000);
  await world.review(id);
  await world.advance(10_000_000);
  expect((await world.decide(request)).decision).toBe("allow");
  await world.advance(201_000);
  expect((await world.decide(note())).reason).toContain("time limit");
  await world.advance(10_000_000);
  await grant(world, { run_id: "run-1" });
  await world.advance(500_000);
  expect((await world.decide(note())).decision).toBe("allow");
});

test("daily budgets span runs and start again the next day", async () => {
  const world = await withBudget(
    { user_per_day: { usd: 1 }, per_day: { usd: 2 } },
    { time_zone: "Asia/Kolkata" },
  );
  // To 01:00 in Kolkata, so that the test cannot straddle midnight there.
  const DAY = 86_400_000;
  await world.advance(DAY - ((world.core.now() + 4.5 * 3_600_000) % DAY));
  const spend = async (run, user, cost_usd) =>
    (await world.step(run, { step_id: "1", user, cost_usd })).reason;
  expect(await spend("a", "asha", 0.6)).toBe("Within budget");
  expect(await spend("b", "asha", 0.6)).toContain("user's daily");
  expect((await world.decide(note({ run_id: "c", user: "ravi" }))).decision).toBe("allow");
  expect(await spend("c", "ravi", 0.9)).toContain("agent's daily");
  await world.advance(22 * 3_600_000);
  expect((await world.decide(note({ run_id: "c" }))).code).toBe("budget");
  await world.advance(3_600_000);
  expect((await world.decide(note({ run_id: "a" }))).decision).toBe("allow");
});

test("windows follow the time zone, and dollars are counted exactly", () => {
  const at = (zone, window, time) => windowOf(zone, window, Date.parse(time));
  expect(at("Asia/Kolkata", "day", "2027-01-04T18:29:59Z")).toBe("2027-01-04");
  expect(at("Asia/Kolkata", "day", "2027-01-04T18:30:00Z")).toBe("2027-01-05");
  expect(at("Asia/Kolkata", "hour", "2027-01-04T10:30:00Z")).toBe(
    at("Asia/Kolkata", "hour", "2027-01-04T11:29:59Z"),
  );
  expect(at("America/New_York", "hour", "2027-11-07T05:30:00Z")).not.toBe(
    at("America/New_York", "hour", "2027-11-07T06:30:00Z"),
  );
  expect([0.1, 123456.789, 1e-7].map(fromDollars)).toEqual([
    100_000_000_000n,
    123_456_789_000_000_000n,
    100_000n,
  ]);
});
