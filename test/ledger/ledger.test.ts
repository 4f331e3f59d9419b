import { expect, test } from "vitest";
import { listEntries } from "../../src/audit/queries.ts";
import { Cache } from "../../src/ledger/cache.ts";
import { Queue } from "../../src/ledger/queue.ts";
import { setUp } from "../support/service.ts";

const entry = { type: "refusal", actor: "system", data: { attempted: "test", code: "test", reason: "test" } };

function count(key, then = () => {}) {
  return {
    lane: "test",
    apply(books) {
      const next = (books.get("counters", key)?.count ?? 0) + 1;
      books.put("counters", key, { total: "0", count: next });
      books.record(entry);
      then(books);
      return next;
    },
  };
}

test.each([
  ["throws", () => JSON.parse("{")],
  ["writes what Postgres refuses", (books) => books.put("counters", "\0", { total: "0", count: 0 })],
  ["writes what cannot be encoded", (books) => books.put("counters", "x", { total: 1n, count: 0 })],
])("a command that %s fails alone, and leaves no trace", async (_, fault) => {
  const { core } = await setUp();
  // The first round takes the lock; the later ones start from the cache.
  for (const round of [0, 1, 2]) {
    const commands = [count("n"), count("n"), count("n", fault), count("n")];
    const settled = await Promise.allSettled(commands.map((command) => core.ledger.submit(command)));
    expect(settled.map(({ status }) => status)).toEqual(["fulfilled", "fulfilled", "rejected", "fulfilled"]);
    expect(settled.flatMap(({ value }) => value ?? []).sort()).toEqual([1, 2, 3].map((n) => n + 3 * round));
    for (let n = 0; n < 3; n += 1) await core.ledger.ping();
  }
  expect((await listEntries(core.db.orm, { limit: 20 })).map(({ seq }) => seq)).toEqual([
    1, 2, 3, 4, 5, 6, 7, 8, 9,
  ]);
});

test("a change without an entry is refused", async () => {
  const { core } = await setUp();
  const silent = { lane: "test", apply: (books) => books.put("counters", "n", { total: "0", count: 7 }) };
  await expect(core.ledger.submit(silent)).rejects.toThrow(/without an audit entry/);
  expect(await core.ledger.submit(count("n"))).toBe(1);
});

test("rewriting one row pushes no other out of the cache, and new rows do", () => {
  const cache = new Cache(10_000);
  const write = (keyOf) => {
    for (let n = 0; n < 1000; n += 1) {
      cache.set(keyOf(n), { row: {}, epoch: 0 });
      cache.trim();
    }
  };
  cache.set("quiet", { row: {}, epoch: 0 });
  write(() => "busy");
  expect(cache.get("quiet")).toBeDefined();
  write(String);
  expect(cache.get("quiet")).toBeUndefined();
});

test("a flooding agent fills only its own lane, and is passed by kills and by other agents", () => {
  const queue = new Queue();
  const add = (lane, weight) => queue.add({ command: { lane, weight } });
  expect(() => {
    for (;;) add("noisy");
  }).toThrow(/Too many/);
  add("quiet");
  add("urgent");
  const lanes = queue.take().map(({ command }) => command.lane);
  expect(lanes[0]).toBe("urgent");
  expect(lanes).toContain("quiet");
  expect(() => {
    for (let n = 0; n < 100; n += 1) add("heavy", 1024 * 1024);
  }).toThrow(/Too many/);
});
