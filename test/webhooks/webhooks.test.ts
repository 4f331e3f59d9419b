import { eq } from "drizzle-orm";
import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { cursors } from "../../src/events/schema.ts";
import { FORGET_AFTER_MS } from "../../src/webhooks/endpoints.ts";
import { enqueueEvents, LEASE_MS, leaseDue, postpone, webhookLag } from "../../src/webhooks/outbox.ts";
import { GIVE_UP_AFTER_MS, retryDelay } from "../../src/webhooks/retry.ts";
import { checkWebhookSecrets } from "../../src/webhooks/signing.ts";
import { hasPostgres, note, refund, setUp } from "../support/service.ts";
import { receiver, secretOf } from "./receiver.ts";

const HOUR = 3_600_000;
const env = { HOOK_SECRET: `${secretOf("n")} ${secretOf("o")}` };
const withHooks = (webhooks) => (policy) => Object.assign(policy, { webhooks });
const start = (webhooks, rest) => setUp({ policy: withHooks(webhooks), env, ...rest });
const waiting = async ({ core }) => (await webhookLag(core.db.orm, core.now())).waiting;
const failures = (world) => world.logs.filter((line) => line.includes("a webhook failed")).length;
const onCallHears = ({ slack }, words) =>
  slack.waitFor(() => slack.messages("C0ONCALL").find((message) => message.text.includes(words)), 20_000);

test("each kind of event arrives once, signed with every secret, at the webhooks that asked for it", async () => {
  const [all, kills] = [await receiver(), await receiver()];
  const policy = (shop) => {
    shop.webhooks = { all: all.hook, kills: { ...kills.hook, events: ["kill"] } };
    shop.reviews.default.quorum = 2;
    shop.agents.billing.budget = { run: { steps: 1 } };
    shop.audit = { checkpoint_every: "30d" };
  };
  const world = await setUp({ policy, env, replicas: hasPostgres ? 2 : 1 });
  const card = ["4111", "1111", "1111", "1111"].join("");

  const call = refund(1200, { metadata: { thread: "t-81" } });
  const approved = await world.decide(call);
  await world.review(approved.id);
  const { reason } = await world.review(approved.id, { action: "approve" }, "omar");
  await world.decide(call);
  const rejected = await world.decide(refund(900));
  await world.review(rejected.id, { action: "reject", reason: "Not this one" });
  await world.cancel((await world.decide(refund(800))).id);
  await world.decide(refund(700));
  await world.decide(note());
  await world.decide(note({ args: { text: `pay with ${card}` } }));
  for (const step_id of ["a", "b"]) await world.step("costly", { step_id, cost_usd: 0 }, "billing");
  await world.resume((await world.kill("agent", "billing")).id);
  await world.http("POST", "/v1/audit/checkpoints", { key: "omar" });
  await expect.poll(all.count).toBe(8);
  for (const { raw, headers } of all.received) {
    for (const letter of "no")
      expect(new Webhook(secretOf(letter)).verify(raw, headers)).toEqual(JSON.parse(raw));
    expect(() => new Webhook(secretOf("x")).verify(raw, headers)).toThrow("No matching signature");
    expect(raw).not.toContain(card);
  }
  await expect.poll(() => waiting(world)).toBe(0);
  await world.advance(HOUR + 5000);
  await expect.poll(all.count).toBe(9);

  expect(all.received.map(({ type, data }) => `${type} ${data.status ?? ""}`.trim()).sort()).toEqual([
    ...["budget", "checkpoint", "expiry expired", "guard", "kill", "resume"],
    ...["review approved", "review cancelled", "review rejected"],
  ]);
  expect(all.received.find(({ data }) => data.status === "approved").data).toEqual({
    ...{ id: approved.id, agent: "support", run_id: "run-1", call_id: call.call_id },
    ...{ status: "approved", reason, metadata: { thread: "t-81" } },
  });
  expect(all.received.find(({ type }) => type === "guard").data).toMatchObject({
    blocked: true,
    findings: [{ detail: "credit_card" }],
  });
  await expect.poll(() => kills.received.map(({ type }) => type).sort()).toEqual(["kill", "resume"]);
});

test("a failure is retried under the same id, across a restart, and a redirect is not followed", async () => {
  const elsewhere = await receiver();
  const flaky = await receiver((response, nth) => {
    if (nth === 1) response.writeHead(307, { location: elsewhere.url, "retry-after": "600" });
  });
  const world = await start({
    flaky: { ...flaky.hook, url: `${flaky.url}?token=private`, events: ["kill"] },
  });
  await world.kill("all");
  await expect.poll(() => failures(world)).toBe(1);
  await world.stop();
  const restarted = await world.addReplica();
  expect(await waiting(restarted)).toBe(1);

  await world.advance(601_000);
  await expect.poll(() => waiting(restarted)).toBe(0);
  const [first, second] = flaky.received;
  expect([flaky.count(), elsewhere.count()]).toEqual([2, 0]);
  expect([second.headers["webhook-id"], second.raw]).toEqual([first.headers["webhook-id"], first.raw]);
  expect(second.headers["webhook-timestamp"] - first.headers["webhook-timestamp"]).toBeGreaterThan(600);
  expect(world.logs.join("")).not.toContain("token=private");
});

test("410 stops a webhook and tells on-call, until its URL changes", async () => {
  const [gone, moved, other] = [
    await receiver((response) => response.writeHead(410)),
    await receiver(),
    await receiver(),
  ];
  const world = await start({ hook: gone.hook, other: other.hook });
  await world.kill("tool", "note");
  await onCallHears(world, "Webhook hook answered 410");
  await world.kill("tool", "send_email");
  await expect.poll(other.count).toBe(2);
  const positions = async () =>
    (await world.core.db.orm.select().from(cursors)).filter(({ name }) => name.startsWith("webhook:"));
  await expect.poll(async () => new Set((await positions()).map(({ seq }) => seq)).size).toBe(1);
  await expect.poll(() => waiting(world)).toBe(0);
  expect(gone.count()).toBe(1);

  await world.setPolicy(withHooks({ hook: moved.hook }));
  await world.kill("tool", "refund_order");
  await expect.poll(() => moved.received.map(({ data }) => data.target)).toEqual(["refund_order"]);
});

test("a message is given up after three days, and on-call is told", async () => {
  const broken = await receiver((response) => response.writeHead(500));
  const world = await start({ broken: { ...broken.hook, events: ["kill"] } });
  await world.kill("all");
  await expect.poll(() => failures(world)).toBeGreaterThan(0);
  await world.advance(GIVE_UP_AFTER_MS);
  await onCallHears(world, "Webhook broken lost messages");
  expect(await waiting(world)).toBe(0);
});

test("a receiver that hangs holds up neither other webhooks nor a shutdown", async () => {
  const [stuck, fine] = [await receiver((_, nth) => nth === 1 && "hang"), await receiver()];
  const world = await start({ stuck: stuck.hook, fine: fine.hook });
  const { id } = await world.kill("all");
  await expect.poll(stuck.count).toBe(1);
  await world.resume(id);
  await expect.poll(fine.count).toBe(2);
  await world.stop();
  await world.addReplica();
  await expect.poll(() => stuck.received.map(({ type }) => type).sort()).toEqual(["kill", "kill", "resume"]);
});

test("a webhook gets nothing from before it was added, and is forgotten once removed", async () => {
  const [early, late] = [await receiver(), await receiver()];
  const world = await start({ early: { ...early.hook, events: ["kill"] } });
  const heard = [];
  world.core.feed.subscribe((entries) => heard.push(...entries));
  await world.kill("tool", "note");
  await expect.poll(() => heard.length).toBeGreaterThan(0);

  await world.setPolicy(withHooks({ late: { ...late.hook, events: ["kill"] } }));
  await world.kill("tool", "send_email");
  await expect.poll(late.count).toBeGreaterThan(0);
  // Not even when its cursor is lost, as it is to a replica that was frozen while the others forgot the webhook.
  await world.core.db.orm.delete(cursors).where(eq(cursors.name, "webhook:late"));
  await world.kill("tool", "refund_order");
  const targets = () => [...new Set(late.received.map(({ data }) => data.target))].sort();
  await expect.poll(targets).toContain("refund_order");
  await world.advance(FORGET_AFTER_MS + 1000);
  const names = async () => (await world.core.db.orm.select().from(cursors)).map(({ name }) => name);
  await expect.poll(names).not.toContain("webhook:early");
  expect(targets()).toEqual(["refund_order", "send_email"]);
});

test("a lease keeps others away until it ends, and then its holder has no more say", async () => {
  const { orm } = (await setUp()).core.db;
  const event = { key: "k", topic: "kill", type: "kill", timestamp: "", data: {} };
  await enqueueEvents(orm, [{ name: "w", events: ["kill"] }], [event, event], 1000);
  const leases = (await Promise.all(Array.from({ length: 5 }, () => leaseDue(orm, "w", 1000, 10)))).flat();
  expect(leases).toHaveLength(1);
  expect(await leaseDue(orm, "w", 999 + LEASE_MS, 10)).toEqual([]);
  expect(await leaseDue(orm, "w", 1000 + LEASE_MS, 10)).toMatchObject([{ attempts: 2 }]);
  await postpone(orm, leases[0], 0);
  expect(await leaseDue(orm, "w", 1000 + LEASE_MS, 10)).toEqual([]);
  expect(await webhookLag(orm, 5000)).toEqual({ waiting: 1, lagMs: 4000 });
});

test("a missing or malformed secret stops the start, and is not quoted", async () => {
  const { hook } = await receiver();
  await expect(setUp({ policy: withHooks({ resume: hook }) })).rejects.toThrow(
    "Webhook resume needs its secret in HOOK_SECRET",
  );
  for (const secret of ["hunter2", secretOf("n").slice(0, 20), `${secretOf("n")} ${secretOf("o")}!`]) {
    const check = () => checkWebhookSecrets([{ name: "resume", secretEnv: "S" }], { S: secret });
    expect(check).toThrow("24 to 64 bytes");
    expect(check).not.toThrow(secret);
  }
});

test("retries slow down, and never wait for more than an hour", () => {
  const luck = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 5000 }), luck, fc.integer(), (attempts, chance, asked) => {
      const delay = retryDelay(attempts, chance, asked);
      expect(delay).toBeGreaterThanOrEqual(
        Math.max(1500, retryDelay(attempts - 1, chance), Math.min(asked, HOUR)),
      );
      expect(delay).toBeLessThanOrEqual(HOUR);
    }),
    { seed: 3 },
  );
});
