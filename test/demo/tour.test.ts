import { once } from "node:events";
import { expect, it } from "vitest";
import { Countersign } from "../../src/client/index.ts";
import { demoPolicy } from "../../src/demo/policy.ts";
import { SCENES } from "../../src/demo/scenes.ts";
import { Tour } from "../../src/demo/tour.ts";
import { hashKey } from "../../src/policy/keys.ts";
import { KEYS, setUp } from "../support/service.ts";

it("moves on when nobody answers, starts again after the last scene, and stops midway", async () => {
  const world = await setUp({
    policy: demoPolicy({ agent: hashKey(KEYS.support), operator: hashKey(KEYS.omar) }),
  });
  expect(world.core.policy().warnings).toEqual([]);
  const printed = [];
  const ending = new AbortController();
  const endpoint = { url: world.url, key: KEYS.support };
  const client = new Countersign(endpoint);
  const tour = new Tour({ client, endpoint, signal: ending.signal, print: (line) => printed.push(line) });

  const lines = (text) => printed.filter((line) => line.includes(text));
  // No time passes in the first round, and then it stands still.
  const pause = async (_, signal) =>
    lines("──").length > SCENES.length && !signal.aborted && once(signal, "abort");
  const repeating = tour.repeat(pause);
  await expect.poll(() => lines("Refund ₹1,200: waiting")).toHaveLength(2);
  ending.abort();
  await Promise.all([repeating, tour.ended()]);
  client.close();

  expect(lines("1 of 9")).toHaveLength(2);
  expect(lines("Failed")).toEqual([]);
});
