import { expect, test } from "vitest";
import { note, refund } from "../../support/service.ts";
import { entriesOf, OMAR, posted, press, sharedWorld, type } from "./world.ts";

const world = sharedWorld({
  policy(policy) {
    policy.agents.support.budget = { run: { steps: 2, usd: 0.02 } };
    policy.agents.billing.breaker = { denials: 2, within: "1m" };
  },
});
const redrawn = (message, text) =>
  world.slack.waitFor(() => {
    const latest = world.slack.latest(message);
    return world.slack.textOf(latest).includes(text) && latest;
  }, 30_000);

test("on-call is told what was halted and what may still run, and can resume it there", async () => {
  const { slack } = world;
  const done = await world.decide(refund(100, { run_id: "r-told", call_id: "reported" }));
  await world.result(done.id, { outcome: "succeeded" });
  await world.decide(refund(200, { run_id: "r-told", call_id: "in-flight" }));
  await world.decide(refund(1200, { run_id: "r-told" }));
  await type(slack, "run r-told refunds twice");

  const notice = await posted(slack, "#on-call", "Halted run r-told");
  const text = slack.textOf(notice);
  for (const part of ["refunds twice", "1 request cancelled", "Halted by Omar", "refund_order in-flight"]) {
    expect(text).toContain(part);
  }
  expect(text).not.toContain("refund_order reported");

  expect((await press(slack, "U0MEERA", notice, "Resume")).text).toContain("Only on-call");
  expect((await world.decide(note({ run_id: "r-told" }))).code).toBe("killed");

  await press(slack, OMAR, notice, "Resume");
  expect(slack.buttonsOf(await redrawn(notice, "Resumed by Omar"))).toEqual([]);
  await posted(slack, "#on-call", "Omar resumed run r-told");
  expect((await world.decide(note({ run_id: "r-told" }))).code).toBe("allowed");

  await type(slack, "run r-told again");
  expect((await press(slack, OMAR, notice, "Resume")).text).toMatch(/^Nothing was resumed/);
  expect((await world.decide(note({ run_id: "r-told" }))).code).toBe("killed");
});

test("a card's Halt run is for on-call, and halts that agent's run only", async () => {
  const { slack } = world;
  const { id } = await world.decide(refund(1200, { run_id: "r-card" }));
  const card = await posted(slack, "#approvals", "r-card");

  expect((await press(slack, "U0MEERA", card, "Halt run")).text).toContain("Only on-call");
  expect((await world.record(id)).status).toBe("pending");
  expect((await entriesOf(world, "refusal")).at(-1)).toMatchObject({
    actor: "slack:U0MEERA",
    id,
    run_id: "r-card",
  });

  expect((await press(slack, OMAR, card, "Halt run")).text).toMatch(/^Halted/);
  expect((await world.record(id)).status).toBe("cancelled");
  expect((await world.decide(note({ run_id: "r-card" }), { key: "billing" })).code).toBe("allowed");
});

test("the breaker's halt is told as automatic", async () => {
  for (const tool of ["drop_table", "drop_table"])
    await world.decide(note({ run_id: "r-wild", tool }), { key: "billing" });
  const notice = await posted(world.slack, "#on-call", "Halted run r-wild of billing");
  expect(world.slack.textOf(notice)).toMatch(/2 of its calls were denied[\s\S]*by the breaker/);
  expect(world.slack.buttonsOf(notice)).toEqual(["Resume"]);
});

test("ids and reasons stay text, and the longest fit", async () => {
  const { slack } = world;
  const run_id = `<!channel> <https://evil.example|x> ${"界".repeat(200)}`;
  for (let n = 0; n < 12; n += 1)
    await world.decide(note({ run_id, call_id: `${n}${"界".repeat(250)}`, user: "mallory" }));
  const before = slack.pings.length;
  await world.kill("user", "mallory", { reason: `<!here> *x* ${"界".repeat(2900)}` });
  const text = slack.textOf(await posted(slack, "#on-call", "Halted user mallory"));
  expect(text).toMatch(/<!here> \*x\*[\s\S]*<!channel>[\s\S]*There are more/);
  expect(slack.pings.slice(before).filter(({ channel }) => channel === "C0ONCALL")).toEqual([]);
});

test.each([
  ["U0OWNER", "Olga"],
  [OMAR, "Omar"],
])("%s can grant a spent budget more, once", async (user, name) => {
  const { slack } = world;
  const run = `r-spent-${name}`;
  const step = async (n) => (await world.step(run, { step_id: `s${n}`, cost_usd: 0.001 })).code;
  expect([await step(1), await step(2), await step(3)]).toEqual(["allowed", "allowed", "budget"]);
  const notice = await posted(slack, "U0OWNER", run);

  // The notice is in the owner's direct messages, so other people's clicks are made from that one.
  const grantAs = (id) =>
    press(slack, "U0OWNER", notice, "Grant more", {
      tamper: (payload) => Object.assign(payload.user, { id }),
    });
  expect((await grantAs("U0MEERA")).text).toContain("Only the agent's owner or on-call");
  expect((await world.decide(note({ run_id: run }))).code).toBe("budget");

  expect((await grantAs(user)).text).toMatch(/^Granted/);
  expect(slack.buttonsOf(await redrawn(notice, `${name} granted 3 steps and $0.02 more`))).toEqual([]);
  expect(await step(4)).toBe("allowed");
  expect((await grantAs(user)).text).toMatch(/^Nothing was granted/);
  expect((await world.audit(run)).filter((entry) => entry.type === "budget_grant")).toHaveLength(1);
});
