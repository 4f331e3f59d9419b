import { expect, test } from "vitest";
import { note, refund, setUp } from "../support/service.ts";

const edit = (amount_inr, revision) => ({ action: "edit", args: { amount_inr }, revision });

test("a late answer does not count, even before any sweep", async () => {
  const world = await setUp();
  const request = refund();
  const { id } = await world.decide(request);
  await world.advance(3_600_000, { sweep: false });
  expect(await world.review(id)).toMatchObject({ status: 409, code: "ended" });
  expect(await world.decide(request)).toMatchObject({ decision: "deny", code: "expired", status: "expired" });
});

test("a rejection's reason goes back word for word, also to the same call under a new id", async () => {
  const world = await setUp();
  const request = refund();
  const { id } = await world.decide(request);
  expect((await world.review(id, { action: "reject", reason: " " })).status).toBe(400);
  const reason = "No: ask for a *photo* <first> & try\nagain";
  await world.review(id, { action: "reject", reason });
  const told = { decision: "deny", code: "rejected", reason: `Rejected by Meera: ${reason}` };
  expect(await world.decide(request)).toMatchObject(told);
  expect(await world.decide(refund())).toMatchObject(told);
  expect((await world.decide(refund(1100))).decision).toBe("ask");
  expect((await world.decide(refund(1200, { run_id: "run-2" }))).decision).toBe("ask");
});

test("an edit passes the policy again, clears votes and counts as the editor's", async () => {
  const world = await setUp({ policy: (policy) => Object.assign(policy.reviews.default, { quorum: 2 }) });
  const request = refund();
  const { id } = await world.decide(request);
  expect((await world.review(id)).status).toBe("pending");
  expect((await world.review(id)).code).toBe("already_voted");
  for (const amount of [5000, -1, "7", 0.001])
    expect(await world.review(id, edit(amount), "omar")).toMatchObject({ status: 400, field: "amount_inr" });
  expect((await world.review(id, { action: "edit", args: { order_id: "B200" } })).code).toBe("not_editable");
  // ₹400 needs nobody, but one reviewer of two must not be able to pay it out alone.
  expect(await world.review(id, edit(400), "omar")).toMatchObject({
    status: "pending",
    revision: 1,
    votes: [{ user: "U0OMAR" }],
  });
  expect((await world.review(id)).code).toBe("stale");
  await world.review(id, { action: "approve", revision: 1 });
  expect(await world.decide(request)).toMatchObject({
    args: { amount_inr: 400 },
    reason: "Approved by Omar and Meera; Omar changed amount_inr from ₹1,200 to ₹400",
  });
});

test.each(["U0MEERA", "u0meera", "Meera@Acme.com"])(
  "nobody approves or edits a call made for them as %s",
  async (user) => {
    const world = await setUp();
    const { id } = await world.decide(refund(1200, { user }));
    expect(await world.review(id)).toMatchObject({ status: 403, code: "own_call" });
    expect(await world.review(id, edit(900))).toMatchObject({ status: 403, code: "own_call" });
    expect((await world.review(id, undefined, "omar")).status).toBe("approved");
    expect((await world.audit()).filter(({ type }) => type === "refusal")).toHaveLength(2);
  },
);

test("while Slack is down an operator can review, unless the call could be their own", async () => {
  const world = await setUp();
  world.slack.faults.outage(true);
  const [plain, byEmail] = [
    await world.decide(refund()),
    await world.decide(refund(1200, { run_id: "r", user: "m@acme.com" })),
  ];
  expect((await world.review(plain.id)).status).toBe("approved");
  expect((await world.review(byEmail.id)).code).toBe("own_call");
  expect((await world.http("GET", "/readyz")).status).toBe(200);
});

test("pending requests are capped for a run and for an agent, and an answer makes room", async () => {
  const world = await setUp({
    policy: (policy) => Object.assign(policy.agents.support, { max_pending: { run: 2, agent: 3 } }),
  });
  const answers = [];
  for (const run_id of ["a", "a", "a", "b", "b"]) answers.push(await world.decide(refund(1200, { run_id })));
  const [asked, capped] = ["needs_review", "too_many_pending"];
  expect(answers.map(({ code }) => code)).toEqual([asked, asked, capped, asked, capped]);
  expect((await world.decide(note({ run_id: "a" }))).decision).toBe("allow");
  await world.review(answers[0].id);
  expect((await world.decide(refund(1200, { run_id: "a" }))).code).toBe(asked);
});

test("a call that needs a review which the policy lacks is denied", async () => {
  const world = await setUp({ policy: (policy) => Reflect.deleteProperty(policy, "reviews") });
  expect(await world.decide(refund())).toMatchObject({ decision: "deny", code: "rule_error" });
});
