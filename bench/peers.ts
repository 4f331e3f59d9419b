// Decisions a second beside OPA and Cerbos, and the time of one call beside a bare durable route.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { withSql } from "../test/support/database.ts";
import { median, ms, whole } from "./rig/figures.ts";
import { fresh, MIX } from "./rig/mix.ts";
import { startBareRoute, startCerbos, startOpa } from "./rig/others.ts";
import { withRig } from "./rig/rig.ts";
import { load } from "./rig/wrk.ts";

const { values } = parseArgs({
  options: { rounds: { type: "string", default: "5" }, seconds: { type: "string", default: "8" } },
});

async function checkAnswers(system) {
  for (const kind of MIX) {
    const body = JSON.stringify(system.wrap(fresh(kind)));
    const answer = await (
      await fetch(system.endpoint, { method: "POST", headers: system.headers, body })
    ).json();
    const want = kind.want === "ask" && system.cannotAsk ? "deny" : kind.want;
    assert.equal(system.verdict(answer), want, `${system.name} on ${body}`);
  }
}

/** A load, with Countersign's entries counted against its answers. The last requests sent go unanswered. */
async function counted(system, options) {
  const before = await system.entries?.();
  const result = await load(system, options);
  if (!system.entries) return result;
  await fetch(`${system.url}/readyz`);
  const extra = (await system.entries()) - before - result.answers;
  assert.ok(
    extra >= 0 && extra <= options.connections,
    `${result.answers} answers left ${extra} entries over`,
  );
  return result;
}

function report({ name }, results) {
  const [rates, p50s, p99s] = ["rate", "p50", "p99"].map((figure) => results.map((result) => result[figure]));
  const range = `${whole(Math.min(...rates))} to ${whole(Math.max(...rates))}`;
  console.log(
    `  ${name}: ${whole(median(rates))} a second (${range}), median ${ms(median(p50s))}, p99 ${ms(median(p99s))}`,
  );
  return { rate: median(rates), p50: median(p50s) };
}

/** Alternates between the systems, after a round to warm them, and gives each one's median round. */
async function compare(systems, options) {
  const rounds = systems.map(() => []);
  for (let round = 0; round <= Number(values.rounds); round += 1) {
    for (const [index, system] of systems.entries()) {
      // The peers' logs are not flushed. Left in the page cache, they would be written out during another's round.
      execFileSync("sync");
      const result = await counted(system, options);
      if (round > 0) rounds[index].push(result);
    }
  }
  return rounds.map((results, index) => report(systems[index], results));
}

/**
 * A new Postgres makes each 16 MB file of its write-ahead log while a commit waits. Once it has written
 * `max_wal_size` it reuses them, as it does for the rest of its life, so the two are reported apart.
 */
async function breakIn(system, database) {
  const isNew = (sql) =>
    sql`select where pg_current_wal_lsn() - '0/0' < pg_size_bytes(current_setting('max_wal_size')) * 1.1`;
  const results = [];
  while ((await withSql(database, isNew)).length > 0)
    results.push(await counted(system, { connections: 64, seconds: Number(values.seconds) }));
  console.log("64 connections, while Postgres writes its first gigabyte of log");
  report(system, results);
}

await withRig(async (rig) => {
  const database = await rig.database();
  const systems = [await rig.replica(database), await startOpa(rig), await startCerbos(rig)];
  for (const system of systems) await checkAnswers(system);
  assert.match(readFileSync(systems[1].log, "utf8"), /decision_id/, "OPA keeps no decision log");

  await breakIn(systems[0], database);
  console.log("64 connections");
  const [ours, opa, cerbos] = await compare(systems, { connections: 64, seconds: Number(values.seconds) });
  console.log(
    `  ${(ours.rate / opa.rate).toFixed(2)} times OPA, ${(ours.rate / cerbos.rate).toFixed(2)} times Cerbos`,
  );

  console.log("One call at a time");
  const [one, bare] = await compare([systems[0], await startBareRoute(rig)], { connections: 1, seconds: 3 });
  console.log(`  ${(one.p50 / bare.p50).toFixed(2)} times the bare route's median`);
  console.log(
    `Each of Countersign's answers had its audit entry: ${whole(await systems[0].entries())} in all.`,
  );
});
