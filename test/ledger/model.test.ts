import fc from "fast-check";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { getCalls } from "../../src/approvals/queries.ts";
import { openStorage } from "../../src/service/storage.ts";
import { freshDatabase, hasPostgres, SECRET } from "../support/database.ts";
import { startProxy } from "../support/proxy.ts";
import { Model, RUNS } from "./model/model.ts";
import { System } from "./model/system.ts";

async function open(url) {
  const storage = await openStorage({ DATABASE_URL: url, COUNTERSIGN_SECRET: SECRET });
  onTestFinished(storage.db.close);
  return storage;
}

const mostly = (usual, rare) => fc.oneof({ weight: 5, arbitrary: usual }, rare);
const oneOf = fc.constantFrom;
const run = oneOf(...Object.keys(RUNS));
const amount = oneOf(200, 500, 501, 600, 700, 900, 901);
const claiming = { attempt: oneOf("first", "second"), claim: mostly(fc.constant(true), fc.constant(false)) };

/** One of the calls that exist, those that `wanted` picks if there are any. */
function callAt(model, index, wanted = () => true) {
  const all = [...model.calls].map(([name, call]) => ({ ...call, name }));
  const pool = all.some(wanted) ? all.filter(wanted) : all;
  return pool[index % pool.length];
}

/**
 * A command that goes to both sides and must get one answer. `aim` turns the random values into its input,
 * or into nothing where it cannot run. Most go to one ledger, so that it gets to commit from its cache.
 */
function command(method, values, aim = (_model, input) => input) {
  const on = mostly(fc.constant(0), fc.constant(1));
  return fc.record({ on, index: fc.nat(20), ...values }).map((drawn) => ({
    check: (model) => Boolean(aim(model, drawn)),
    async run(model, { system, stored, seen }) {
      const input = aim(model, drawn);
      const expected = Array.isArray(input) ? input.map((one) => model[method](one)) : model[method](input);
      expect(await system[method](drawn.on, input)).toEqual(expected);
      for (const answer of [expected].flat()) seen.add(`${method} ${answer}`);
      expect(await stored()).toEqual({
        calls: Object.fromEntries([...model.calls].map(([name, { status }]) => [name, status])),
        held: [model.held("asha"), model.held("ben")].filter(Boolean).sort(),
      });
    },
    toString: () => `${method} ${JSON.stringify(drawn)}`,
  }));
}

const propose = command(
  "decide",
  { requests: fc.array(fc.record({ run, amount, ...claiming }), { minLength: 1, maxLength: 3 }) },
  (model, { requests }) =>
    requests.map((request, n) => ({ ...request, name: `call ${model.calls.size + n}` })),
);
const repeat = command(
  "decide",
  {
    swap: mostly(fc.constant(0), fc.constant(1)),
    rivals: fc.array(fc.record(claiming), { minLength: 1, maxLength: 2 }),
  },
  (model, { index, swap, rivals }) => {
    const call = callAt(model, index, ({ status }) => index % 2 === 0 || status === "approved");
    return (
      call &&
      rivals.map((rival) => ({ ...rival, name: call.name, run: call.run, amount: call.proposed + swap }))
    );
  },
);
const answer = command(
  "review",
  {
    person: mostly(oneOf("U0MEERA", "U0KIRAN"), fc.constant("U0SAM")),
    action: oneOf("approve", "approve", "approve", "edit", "edit", "reject"),
    behind: mostly(fc.constant(0), fc.constant(1)),
    amount,
  },
  (model, input) => {
    const call = callAt(model, input.index % 2, ({ status }) => status === "pending");
    return call && { ...input, name: call.name, revision: Math.max(0, call.revision - input.behind) };
  },
);
const aboutACall = (model, input) =>
  model.calls.size > 0 && { ...input, name: callAt(model, input.index).name };
const resume = command(
  "resume",
  {},
  ({ kills }, { index }) => kills.size > 0 && { name: [...kills][index % kills.size] },
);

const COMMANDS = [
  ...Array(3).fill(propose),
  ...Array(4).fill(repeat),
  ...Array(6).fill(answer),
  ...Array(3).fill(resume),
  ...Array(2).fill(
    command("report", { outcome: oneOf("succeeded", "failed", "not_run", "not_run") }, aboutACall),
  ),
  command("withdraw", {}, aboutACall),
  command("step", { run, step: oneOf("a", "b", "c", "d") }),
  command("kill", {
    name: oneOf("all", "agent shop", "tool refund", "user asha", "run root", "run sub", "run other"),
  }),
  // No sum of these lands on a deadline, so the seconds that really pass do not matter.
  command("pass", { minutes: oneOf(35, 70) }),
  command("sweep", {}),
];

test.skipIf(!hasPostgres)("two ledgers on one database answer as the model does", async () => {
  const url = await freshDatabase();
  const storages = [await open(url), await open(url)];
  const sql = postgres(url, { max: 1 });
  onTestFinished(() => sql.end());
  const seen = new Set();

  async function stored() {
    const calls = await getCalls(
      storages[0].db.orm,
      (await sql`select key from calls`).map(({ key }) => key),
    );
    const counters = (await sql`select doc from counters`).map(({ doc }) => JSON.parse(doc));
    return {
      calls: Object.fromEntries(calls.map(({ callId, status }) => [callId, status])),
      held: counters
        .map(({ total }) => Number(total) / 1e6)
        .filter(Boolean)
        .sort(),
    };
  }

  async function setup() {
    for (const table of ["calls", "runs", "kills", "counters", "meters", "receipts"])
      await sql`delete from ${sql(table)}`;
    const system = new System(storages);
    for (const { ledger } of system.cores) await ledger.ping();
    return { model: new Model(), real: { system, stored, seen } };
  }

  const property = fc.asyncProperty(fc.commands(COMMANDS, { maxCommands: 120, size: "max" }), (commands) =>
    fc.asyncModelRun(setup, commands),
  );
  await fc.assert(property, {
    seed: Number(process.env.MODEL_SEED ?? 1),
    numRuns: Number(process.env.MODEL_RUNS ?? 40),
  });

  const denials = ["killed", "limit", "budget", "expired", "rejected", "already_claimed"];
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...denials.map((code) => `decide deny ${code}`),
      "review approved",
      "report not_run",
    ]),
  );
});

test.skipIf(!hasPostgres)("a new run's first call commits when Postgres is milliseconds away", async () => {
  const url = await freshDatabase();
  const proxy = await startProxy(url);
  onTestFinished(proxy.close);
  const system = new System([await open(proxy.url)]);
  proxy.delay(3);
  const request = { name: "call", run: "root", amount: 200, attempt: "first", claim: true };
  expect(await system.decide(0, [request])).toEqual(["allow 200"]);
});
