import { describe, expect, test } from "vitest";
import { withSql } from "../../support/database.ts";
import { hasPostgres, note, setUp } from "../../support/service.ts";
import { entriesOf, OMAR, privateAnswer, type } from "./world.ts";

const replay = async (slack) => (await slack.faults.replay()).body;

test("a replayed command does nothing, whatever has happened since", async () => {
  const world = await setUp({ transport: "http" });
  const { slack } = world;
  const code = async () => (await world.decide(note())).code;
  await code();

  await type(slack, "resume all");
  const first = await world.kill("all");
  expect((await replay(slack)).text).toMatch(/^Already handled/);
  expect(await code()).toBe("killed");

  await type(slack, "resume all");
  const second = await world.kill("all");
  expect(second.id).not.toBe(first.id);
  expect((await replay(slack)).text).toMatch(/^Already handled/);
  expect(await code()).toBe("killed");
  await world.resume(second.id);

  await type(slack, "run run-1");
  await world.resume((await entriesOf(world, "kill")).at(-1).id);
  expect((await replay(slack)).text).toMatch(/^Already handled/);
  expect(await code()).toBe("allowed");
});

test("when Slack cannot say who is asking, nothing is halted and they are told", async () => {
  const world = await setUp();
  world.slack.faults.inject("users.info", { kind: "http" });
  expect((await type(world.slack, "all")).text).toMatch(/^Nothing was halted\. Slack could not look up/);
  expect(await entriesOf(world, "kill")).toEqual([]);
});

test("a slow command's outcome arrives though its response address hangs", async () => {
  const { slack } = await setUp();
  for (const method of ["users.info", "response_url"]) slack.faults.inject(method, { kind: "hang" });
  expect((await type(slack, "all")).text).toMatch(/^Nothing was halted\. Slack could not look up/);
  expect(slack.traffic.map(({ method }) => method)).toContain("chat.postEphemeral");
});

describe.skipIf(!hasPostgres)("with Postgres", () => {
  test("one command delivered to two replicas is one kill", async () => {
    const world = await setUp({ transport: "http", replicas: 2 });
    await world.slack.command(OMAR, "agent support", { twice: true });
    await expect.poll(() => entriesOf(world, "kill_complete")).toHaveLength(1);
    expect(await entriesOf(world, "kill")).toHaveLength(1);
    expect(await entriesOf(world, "refusal")).toEqual([]);
  });

  test("away, the answer is NOT halted", async () => {
    const world = await setUp();
    const name = new URL(world.env.DATABASE_URL).pathname.slice(1);
    await withSql(process.env.TEST_POSTGRES_URL, async (sql) => {
      await sql`alter database ${sql(name)} allow_connections false`;
      await sql`select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = ${name}`;
      expect((await type(world.slack, "all")).text).toMatch(/^NOT halted\. The database did not answer/);
      await world.slack.openHome(OMAR);
      await expect
        .poll(() => world.slack.textOf(world.slack.home(OMAR)))
        .toContain("cannot reach its database");
      await sql`alter database ${sql(name)} allow_connections true`;
    });
  });

  test("slow, Slack is answered first and the outcome follows", async () => {
    const world = await setUp();
    await world.decide(note());
    const { text } = await privateAnswer(world.slack, OMAR, () =>
      withSql(world.env.DATABASE_URL, (sql) =>
        sql.begin(async (tx) => {
          await tx`lock table runs`;
          expect((await world.slack.command(OMAR, "run run-1")).text).toMatch(/^NOT halted yet/);
        }),
      ),
    );
    const isHalted = (await entriesOf(world, "kill")).length === 1;
    expect(text).toMatch(isHalted ? /^Halted\./ : /^NOT halted\./);
  });
});
