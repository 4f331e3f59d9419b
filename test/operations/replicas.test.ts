import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { beat } from "../../src/replicas/heartbeat.ts";
import { hasPostgres, setUp, shopPolicy } from "../support/service.ts";
import { metricsOf, withLimit } from "./deployment.ts";

test.skipIf(!hasPostgres)("replicas that stay on different policies are reported, once", async () => {
  const world = await setUp({ replicas: 2 });
  const [one, other] = world.replicas;
  const listed = async () => (await one.http("GET", "/v1/replicas", { key: "omar" })).body.replicas;
  const notices = () =>
    world.slack.messages("C0ONCALL").filter(({ text }) => text.includes("different policies"));
  async function pass(seconds) {
    await world.advance(seconds * 1000);
    for (const { core } of [one, other, one]) await beat(core);
  }

  writeFileSync(world.policyPath, stringify(shopPolicy(withLimit)));
  await other.reload();
  await pass(1);
  const hashes = [one, other].map(({ core }) => core.policy().hash);
  expect((await listed()).map(({ policy }) => policy).sort()).toEqual(hashes.toSorted());
  expect(await metricsOf(one)).toMatchObject({ policies: 2 });
  expect(world.logs.join()).not.toContain("different policies");

  await pass(61);
  await pass(61);
  await expect.poll(notices).not.toHaveLength(0);
  await expect.poll(() => metricsOf(one)).toMatchObject({ slack_outbox_lag_seconds: 0 });
  expect(notices()).toHaveLength(1);
  for (const hash of hashes) expect(notices()[0].text).toContain(hash);

  await one.reload();
  await expect.poll(() => metricsOf(other)).toMatchObject({ policies: 1 });
  await other.stop();
  expect(await listed()).toHaveLength(1);
});
