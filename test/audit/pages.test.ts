import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { storeCheckpoint } from "../../src/audit/checkpoints/store.ts";
import { setUp } from "../support/service.ts";
import { exportFrom, verifyLive } from "./auditor.ts";
import { chainOf, insertChain, sampleEntries, sign } from "./chains.ts";

test("a log of many pages, with long entries among short ones, is exported whole with every checkpoint", async () => {
  const world = await setUp();
  const { orm } = world.core.db;
  const [long] = sampleEntries(1, "₹".repeat(3000));
  const chain = chainOf(sampleEntries(22_010).map((entry, n) => (n % 700 === 0 ? long : entry)));
  await insertChain(orm, chain);
  const signed = [1, 1000, 1001, 21_000, 21_001, 22_010];
  for (const seq of signed) await storeCheckpoint(orm, sign(chain[seq - 1]));

  expect(await verifyLive(world)).toMatchObject({ entries: chain.length });
  const text = `${await buffer(exportFrom(world))}`;
  const carried = [...text.matchAll(/^\{"checkpoint":"checkpoint-v1-(\d+)-/gm)];
  expect(carried.map(([, seq]) => Number(seq))).toEqual(signed);
});
