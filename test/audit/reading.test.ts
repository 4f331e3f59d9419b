import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { describeEntry } from "../../src/audit/describe.ts";
import { csvRow } from "../../src/audit/export/csv.ts";
import { openExport } from "../../src/audit/export/export.ts";
import { saveExport } from "../../src/audit/export/save.ts";
import { note, openWorld, refund, setUp } from "../support/service.ts";
import { asOperator, exportFrom, operator, verifyLive, writeNotes } from "./auditor.ts";
import { chainOf } from "./chains.ts";

let world: Awaited<ReturnType<typeof openWorld>>;
let tomorrow: string;

beforeAll(async () => {
  world = await openWorld();
  const edited = refund(1200, { call_id: "edited" });
  const { id } = await world.decide(edited);
  await world.review(id, { action: "edit", args: { amount_inr: 1000 } });
  await world.decide(edited);
  await world.result(id, { outcome: "succeeded", summary: "paid\n\u001b[2J#99 forged\u202e" });
  await world.review((await world.decide(refund(900, { call_id: "rejected" }))).id, {
    action: "reject",
    reason: "Twice",
  });
  await world.decide(refund(100, { call_id: "small" }));
  await world.decide(refund(5000, { call_id: "large" }));
  await world.advance(86_400_000);
  tomorrow = new Date(world.core.now() - 60_000).toISOString();
  await world.decide(note({ run_id: "=cmd()", user: "ravi", args: { tool: "refund_order", user: "asha" } }), {
    key: "billing",
  });
});
afterAll(() => world.close());

const isPageQuery = (query) =>
  world.core.db.orm.dialect.sqlToQuery(query).sql.includes("octet_length(entry)");

async function exported(query) {
  const lines = `${await buffer(exportFrom(world, query))}`.trim().split("\n");
  return lines.flatMap((line) => JSON.parse(line).entry ?? []);
}

test("the log is paged without gaps, for operators only", async () => {
  const seen = [];
  for (let after = 0; after !== null; ) {
    const { body } = await asOperator(world, "GET", `?run_id=run-1&limit=3&after=${after}`);
    seen.push(...body.entries);
    after = body.next;
  }
  expect(seen.map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  expect(seen[0]).toMatchObject({
    type: "decision",
    actor: "agent:support",
    run_id: "run-1",
    hash: expect.any(String),
  });
  for (const query of [
    "limit=0",
    "limit=1001",
    "after=x",
    "after=1e30",
    "run=run-1",
    "run_id=%00",
    "agent=support",
  ]) {
    expect((await asOperator(world, "GET", `?${query}`)).status, query).toBe(400);
  }
  for (const route of [
    "GET ",
    "GET /export",
    "GET /keys",
    "GET /prune",
    "POST /prune",
    "POST /checkpoints",
  ]) {
    const [method, path] = route.split(" ");
    expect((await world.http(method, `/v1/audit${path}`)).status, route).toBe(403);
  }
});

test("audit show says what the agent did and who allowed it, and agents' text stays on its line", async () => {
  const { stdout } = await operator(world)("audit", "show", "run-1");
  const [timeline, calls] = stdout.trim().split("\n\nCalls:\n");
  expect(timeline.split("\n")).toHaveLength(8);
  expect(timeline).toMatch(/#2 {2}\w+ edited refund_order \[edited\] to \{"amount_inr":1000\}/);
  expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(calls.split("\n")).toEqual([
    expect.stringMatching(
      /\[edited\] [0-9a-f-]{36}: succeeded; approved by \w+ \(operator:meera\), who edited it$/,
    ),
    expect.stringMatching(/\[rejected\] [0-9a-f-]{36}: rejected by \w+ \(operator:meera\)$/),
    expect.stringMatching(
      /\[small\] [0-9a-f-]{36}: cleared to run, no result reported; decided by policy sha256:/,
    ),
    expect.stringMatching(/\[large\] [0-9a-f-]{36}: denied; decided by policy sha256:/),
  ]);
  const unknown = await operator(world)("audit", "show", "run-2");
  expect(unknown).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing on run run-2") });
});

test("long arguments do not push the verdict off an entry's line", () => {
  const data = { call_id: "c", args: { text: "😀".repeat(100_000) }, status: "denied", reason: "too\nlong" };
  const line = describeEntry({ type: "decision", actor: "agent:support", tool: "note", data });
  expect(line).toMatch(/^support proposed note \[c\] \{"text":"😀{145}…; denied: too long$/u);
});

describe("export", () => {
  test("filters go by an entry's own members, not by what its arguments say", async () => {
    const runsOf = async (query) => [...new Set((await exported(query)).map((entry) => entry.run_id))];
    for (const query of [
      { tool: "refund_order" },
      { user: "asha" },
      { run_id: "run-1" },
      { until: tomorrow },
    ]) {
      expect(await runsOf(query)).toEqual(["run-1"]);
    }
    for (const query of [{ agent: "billing" }, { since: tomorrow }, { since: "1h", until: "2999-01-01" }]) {
      expect(await runsOf(query)).toEqual(["=cmd()"]);
    }
    expect(await exported({ agent: "billing", user: "asha" })).toEqual([]);
    expect(await exported({ run_id: "unknown" })).toEqual([]);
    await expect(exported({ until: "31/01/2027" })).rejects.toThrow("until must be a period");
    await expect(exported({ since: "2027-01-01", until: "2027-01-01" })).rejects.toThrow(
      "since must be before until",
    );
  });

  test("a .csv file is CSV, private, marked as whole, and never overwritten", async () => {
    const command = ["audit", "export", "--out", "log.csv", "--agent", "billing"];
    expect(await operator(world)(...command)).toMatchObject({ code: 0 });
    const path = join(world.dir, "log.csv");
    const rows = readFileSync(path, "utf8").split("\r\n");
    expect(rows[0]).toMatch(/^\uFEFFseq,at,type,actor,/);
    expect(rows[1]).toContain(`"decision","agent:billing","billing","'=cmd()","ravi","note"`);
    expect(rows.at(-2)).toMatch(/"end_of_export".*"1 entry"/);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    await expect(saveExport([], path)).rejects.toThrow("already exists");
  });

  test("a file that appears while an export is being saved is not replaced", async () => {
    const path = join(world.dir, "archive.jsonl");
    function* overtaken() {
      writeFileSync(path, "another export");
      yield Buffer.from("this one");
    }
    await expect(saveExport(overtaken(), path)).rejects.toThrow("already exists");
    expect(readFileSync(path, "utf8")).toBe("another export");
  });

  test.each(["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "\n=1", "＝1"])(
    "the cell %j is no formula",
    (user) => {
      const row = csvRow(
        chainOf([{ type: "expiry", actor: "system", user, data: { reason: "x".repeat(40_000) } }])[0],
      );
      expect(row).toContain(`,"'${user}",`);
      expect(Math.max(...row.match(/x+/g).map((run) => run.length))).toBeLessThanOrEqual(32_000);
    },
  );

  test("large entries come in bounded pages", async () => {
    await writeNotes(world, 12, { run_id: "big", args: { text: "lorem ".repeat(100_000) } });
    const pieces = await openExport(world.core, { format: "jsonl", filter: {} });
    const sizes = [];
    for await (const piece of pieces) sizes.push(piece.length);
    expect(Math.max(...sizes)).toBeLessThan(3_000_000);
    expect(await verifyLive(world)).toMatchObject({ entries: 21 });
  });

  test("one that breaks off fails, and leaves no file", async () => {
    const { orm } = world.core.db;
    const execute = orm.execute.bind(orm);
    let pages = 0;
    const failing = vi.spyOn(orm, "execute").mockImplementation((query) => {
      return isPageQuery(query) && ++pages > 1
        ? Promise.reject(new Error("the database went away"))
        : execute(query);
    });
    onTestFinished(() => failing.mockRestore());
    const { code, stderr } = await operator(world)("audit", "export", "--out", "broken.jsonl");
    expect([code, stderr]).toEqual([1, expect.stringContaining("broke off")]);
    expect(readdirSync(world.dir).filter((name) => name.startsWith("broken"))).toEqual([]);
  });
});

test("a reader that stalls neither fills the service's memory nor holds up its shutdown", async () => {
  const service = await setUp();
  await writeNotes(service, 50, { args: { text: "lorem ".repeat(150_000) } });
  const reads = vi.spyOn(service.core.db.orm, "execute");
  const pagesRead = () => reads.mock.calls.filter(([query]) => isPageQuery(query)).length;
  const stalled = exportFrom(service);
  await stalled.next();
  // A second export is read whole, in 17 pages, while the first has all that time to run ahead.
  await buffer(exportFrom(service));
  expect(pagesRead()).toBeLessThan(17 + 14);
  await service.stop();
  await expect(buffer(stalled)).rejects.toThrow("broke off");
});
