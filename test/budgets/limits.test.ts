import { expect, test } from "vitest";
import { hasPostgres, note, refund, setUp } from "../support/service.ts";

const PER_ORDER = {
  name: "refunds per order",
  tools: ["refund_order"],
  sum: "args.amount_inr",
  per: "args.order_id",
};
const withLimit = (limit, replicas) =>
  setUp({ replicas, policy: (policy) => Object.assign(policy, { limits: [limit] }) });
const perOrder = () => withLimit({ ...PER_ORDER, ask_above: 500, deny_above: "facts.order.amount_inr" });

/** Whether exactly this much of the ₹1,200 order is left. */
async function expectRoom(world, amount) {
  expect((await world.decide(refund(amount + 0.01, { run_id: "probe" }))).code).toBe("limit");
  const fits = await world.decide(refund(amount, { run_id: "probe", claim: false }));
  expect(fits.decision).toBe("ask");
  await world.cancel(fits.id);
}

test.each([
  ["a rejection", (world, id) => world.review(id, { action: "reject", reason: "no" })],
  ["expiry", (world) => world.advance(3_600_000)],
  ["cancelling", (world, id) => world.cancel(id)],
  ["a kill", (world) => world.kill("run", "run-1")],
  [
    "not_run",
    async (world, id, request) => {
      await world.review(id);
      await world.decide(request);
      await world.result(id, { outcome: "not_run" });
    },
  ],
])("%s releases a hold once", async (_, end) => {
  const world = await perOrder();
  await world.result((await world.decide(refund(200, { run_id: "earlier" }))).id, { outcome: "failed" });
  const request = refund(700);
  const { id } = await world.decide(request);
  await world.decide(request);
  await expectRoom(world, 300);
  await end(world, id, request);
  await end(world, id, request);
  await expectRoom(world, 1000);
});

test("an edit replaces the hold, and cannot pass the limit", async () => {
  const world = await perOrder();
  await world.decide(refund(400));
  const request = refund(600);
  const { id } = await world.decide(request);
  expect(await world.review(id, { action: "edit", args: { amount_inr: 900 } })).toMatchObject({
    code: "limit",
    field: "amount_inr",
  });
  await world.review(id, { action: "edit", args: { amount_inr: 550 } });
  await expectRoom(world, 250);
  expect((await world.decide(request)).args.amount_inr).toBe(550);
  await expectRoom(world, 250);
});

test("a call that was looked ahead at is not refused for the calls that came after it", async () => {
  const world = await perOrder();
  const first = refund(400);
  await world.decide({ ...first, claim: false });
  expect((await world.decide(refund(400))).status).toBe("pending");
  expect((await world.decide(first)).decision).toBe("allow");
});

test("a hold moves to the window in which it is claimed, and is checked there", async () => {
  const world = await withLimit({ ...PER_ORDER, per: "user", window: "hour", deny_above: 1000 });
  const HOUR = 3_600_000;
  await world.advance(HOUR - (world.core.now() % HOUR));
  const [fits, overflows] = [refund(300), refund(400)];
  for (const request of [fits, overflows]) await world.decide({ ...request, claim: false });
  await world.advance(HOUR);
  await world.decide(refund(500));
  expect((await world.decide(fits)).decision).toBe("allow");
  expect((await world.decide(overflows)).code).toBe("limit");
  expect([(await world.decide(refund(200))).code, (await world.decide(refund(1))).code]).toEqual([
    "allowed",
    "limit",
  ]);
});

test.skipIf(!hasPostgres)(
  "of 50 calls racing on two replicas for a new user with room for 10, 10 get through",
  async () => {
    const world = await withLimit({ name: "notes", tools: ["note"], per: "user", deny_above: 10 }, 2);
    for (const user of ["ana", "ben", "cho"]) {
      const race = Array.from({ length: 50 }, (_, n) =>
        world.replicas[n % 2].decide(note({ run_id: `${user}-${n}`, user })),
      );
      const codes = (await Promise.all(race)).map(({ code }) => code).sort();
      expect(codes).toEqual([...Array(10).fill("allowed"), ...Array(40).fill("limit")]);
    }
  },
);
