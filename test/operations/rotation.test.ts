import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hashKey } from "../../src/policy/keys.ts";
import { SECRET } from "../support/database.ts";
import { hasPostgres, note, refund, setUp } from "../support/service.ts";
import { checkpointOf, deployment, EMBEDDED, firstCard, verify, withLimit } from "./deployment.ts";

const NEW = { COUNTERSIGN_SECRET: "the next secret for tests, also of 32 characters" };

test.skipIf(!hasPostgres)("a rolling change of secret keeps requests, totals and checkpoints", async () => {
  const world = await deployment({ policy: withLimit });
  const old = await world.addReplica();
  const request = refund(1000);
  const { id } = await old.decide(request);
  const card = await firstCard(world.slack);
  const before = await checkpointOf(old);

  const refused = await world.tryServe(NEW);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("COUNTERSIGN_SECRET_PREVIOUS") });
  await expect(world.addReplica({ ...NEW, COUNTERSIGN_SECRET_PREVIOUS: "a guess" })).rejects.toThrow(
    "not the one",
  );

  const rotating = await world.addReplica({ ...NEW, COUNTERSIGN_SECRET_PREVIOUS: SECRET });
  for (const replica of [old, rotating]) {
    expect(await replica.decide(request)).toMatchObject({ id, decision: "ask" });
    await replica.stop();
  }
  await expect(world.addReplica()).rejects.toThrow("not the one");

  const rotated = await world.addReplica(NEW);
  expect(await rotated.decide(refund(201))).toMatchObject({ code: "limit" });
  await world.slack.click("U0MEERA", card, "Approve");
  expect(await rotated.decide(request, { wait: 30 })).toMatchObject({ id, decision: "allow" });
  const after = await checkpointOf(rotated);
  expect(after.public_key).not.toBe(before.public_key);
  const given = ["--checkpoint", before.checkpoint, "--checkpoint", after.checkpoint];
  expect(await verify(rotated, ...given)).toMatchObject({ code: 0 });
});

test("the embedded database's own secret can be replaced", async () => {
  const world = await deployment({ env: EMBEDDED });
  const request = refund();
  const old = await world.addReplica();
  const { id } = await old.decide(request);
  await old.stop();
  const previous = readFileSync(join(world.dataDir, "secret"), "utf8").trim();
  const rotated = await world.addReplica({ ...NEW, COUNTERSIGN_SECRET_PREVIOUS: previous });
  await rotated.review(id);
  expect(await rotated.decide(request)).toMatchObject({ id, decision: "allow" });
});

test("an agent's new key takes over its requests and totals, and the old key stops working", async () => {
  const world = await setUp({ policy: withLimit });
  const request = refund(1000);
  const { id } = await world.decide(request);
  const useKeys = (change) =>
    world.setPolicy((policy) => {
      withLimit(policy);
      policy.agents.support.keys = change(policy.agents.support.keys);
    });
  const key = "the-next-agent-key";

  await useKeys((keys) => [...keys, hashKey(key)]);
  expect(await world.decide(request)).toMatchObject({ id, decision: "ask" });
  expect(await world.decide(request, { key })).toMatchObject({ id, decision: "ask" });

  await useKeys(() => [hashKey(key)]);
  await world.review(id);
  for (const body of [request, note()]) expect(await world.decide(body)).toMatchObject({ status: 401 });
  expect(await world.decide(refund(201), { key })).toMatchObject({ code: "limit" });
  expect(await world.decide(request, { key })).toMatchObject({ id, decision: "allow" });
});
