import { expect, test } from "vitest";
import { hasPostgres, note, refund, setUp } from "../support/service.ts";

const SUB = { run_id: "sub", parent_run_id: "root", parent_agent: "billing" };

test.each([
  ["run", "root"],
  ["agent", "billing"],
  ["user", "asha"],
  ["tool", "refund_order"],
  ["all", undefined],
])(
  "a kill of %s %s reaches waiters, approvals and retries in another agent's sub-run",
  async (scope, target) => {
    const world = await setUp();
    await world.decide(note({ run_id: "root", user: "asha" }), { key: "billing" });
    const [pending, approved, claimed] = [
      refund(1200, SUB),
      refund(1100, SUB),
      refund(100, { ...SUB, attempt: "a" }),
    ];
    await world.decide(pending);
    await world.review((await world.decide(approved)).id);
    const running = await world.decide(claimed);
    const bystander = note({
      run_id: "other",
      user: "ravi",
      tool: "delete_account",
      args: { account: "ravi" },
    });
    await world.decide(bystander);
    const waiting = world.decide(pending, { wait: 55 });

    const kill = await world.kill(scope, target);
    expect(kill).toMatchObject({ matched: true, already: false, cancelled: scope === "all" ? 3 : 2 });
    expect(kill.unreported.map(({ id }) => id)).toContain(running.id);
    const killed = { decision: "deny", code: "killed", reason: expect.stringContaining("a test") };
    expect(await waiting).toMatchObject({ ...killed, status: "cancelled" });
    for (const request of [approved, claimed, refund(100, SUB)])
      expect(await world.decide(request)).toMatchObject(killed);
    expect((await world.decide(note(SUB))).halted).toBe(scope === "tool" ? undefined : true);
    expect((await world.decide(bystander)).decision).toBe(scope === "all" ? "deny" : "ask");

    expect(await world.kill(scope, target)).toMatchObject({ id: kill.id, already: true });
    expect((await world.resume(kill.id)).active).toBe(false);
    expect((await world.decide(refund(100, SUB))).decision).toBe("allow");
    for (const request of [pending, approved]) expect((await world.decide(request)).status).toBe("cancelled");
  },
);

test("a kill follows a parent that has not been seen, and one that is linked later", async () => {
  const world = await setUp();
  const { id } = await world.decide(refund(1200, { run_id: "leaf", parent_run_id: "middle" }));
  expect(await world.kill("run", "top")).toMatchObject({
    matched: false,
    warning: expect.stringContaining("No run"),
  });
  expect((await world.decide(note({ run_id: "leaf" }))).decision).toBe("allow");
  expect((await world.decide(note({ run_id: "middle", parent_run_id: "top" }))).code).toBe("killed");
  expect((await world.decide(note({ run_id: "leaf" }))).code).toBe("killed");
  expect((await world.review(id)).code).toBe("ended");
  expect((await world.step("leaf", { step_id: "1", cost_usd: 0.1 })).code).toBe("killed");
});

test("a typo does not look like a kill", async () => {
  const world = await setUp();
  await world.decide(note({ run_id: "run-7f3a" }));
  expect(await world.kill("agent", "suport")).toMatchObject({ status: 404, near: ["support"] });
  expect(await world.kill("run", "run-7f3b", { must_match: true })).toMatchObject({
    status: 404,
    near: ["run-7f3a"],
  });
  expect((await world.kill("run")).status).toBe(400);
  expect((await world.kill("all", "support")).status).toBe(400);
  expect((await world.http("GET", "/v1/kills", { key: "omar" })).body.kills).toEqual([]);
});

test("what a large kill found waiting stays cancelled when it is resumed at once", async () => {
  const world = await setUp();
  world.slack.faults.outage(true);
  for (let run = 0; run < 9; run += 1) {
    await Promise.all(Array.from({ length: 50 }, () => world.decide(refund(1200, { run_id: `run-${run}` }))));
  }
  expect((await world.resume((await world.kill("agent", "support")).id)).cancelled).toBe(450);
  expect((await world.http("GET", "/v1/decisions", { key: "omar" })).body.decisions).toEqual([]);
});

test("the breaker halts a run after its denials within the window, and tells on-call", async () => {
  const world = await setUp({
    policy: (policy) => Object.assign(policy.agents.support, { breaker: { denials: 3, within: "1m" } }),
  });
  const denied = async () => (await world.decide(note({ tool: "drop_table" }))).halted;
  await denied();
  await world.advance(61_000);
  expect([await denied(), await denied(), await denied()]).toEqual([undefined, undefined, true]);
  expect((await world.decide(note())).code).toBe("killed");
  expect((await world.decide(note(), { key: "billing" })).decision).toBe("allow");
  const notice = await world.slack.waitFor(() => world.slack.messages("#on-call")[0]);
  expect(world.slack.textOf(notice)).toContain("3 of its calls were denied");
});

test.skipIf(!hasPostgres)(
  "no request sent after a kill's acknowledgement is allowed on the other replica",
  async () => {
    const world = await setUp({ replicas: 2 });
    const [busy, other] = world.replicas;
    for (let round = 0; round < 5; round += 1) {
      let acknowledged = false;
      const late = [];
      const agent = async () => {
        while (late.length < 30) {
          const after = acknowledged;
          const { decision } = await busy.decide(note({ run_id: `run-${round}` }));
          if (after) late.push(decision);
        }
      };
      for (let n = 0; n < 5; n += 1) await busy.decide(note({ run_id: `run-${round}` }));
      const agents = Promise.all(Array.from({ length: 8 }, agent));
      await other.kill("run", `run-${round}`);
      acknowledged = true;
      await agents;
      expect(new Set(late)).toEqual(new Set(["deny"]));
    }
  },
);
