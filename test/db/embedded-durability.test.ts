import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openEmbedded } from "../../src/db/embedded/open.ts";

const SLOW = 120_000;
const root = realpathSync(mkdtempSync(join(tmpdir(), "countersign-durable-")));
const dataDir = join(root, "data");
const trace = join(root, "trace");
const script = fileURLToPath(new URL("embedded-writer.ts", import.meta.url));
const writer = (commits) => ["--import", "tsx", script, dataDir, String(commits)];
const canTrace = spawnSync("strace", ["-o", trace, "true"]).status === 0;

beforeAll(async () => (await openEmbedded(dataDir)).close(), SLOW);
afterAll(() => rmSync(root, { recursive: true }));

async function traced(context, options, commits) {
  context.skip(!canTrace && !process.env.CI, "strace is not installed, or may not trace here");
  const command = ["-y", "-o", trace, ...options, process.execPath, ...writer(commits)];
  const { stdout } = await promisify(execFile)("strace", command);
  return stdout.trim().split("\n");
}

test("every commit is written to the log and flushed before it is acknowledged", {
  timeout: SLOW,
}, async (context) => {
  await traced(context, ["-e", "trace=fsync,pwrite64,write"], 6);
  const steps = readFileSync(trace, "utf8")
    .split("\n")
    .flatMap((line) => {
      if (/^pwrite64\(\d+<.*\/pg_wal\/[0-9A-F]{24}>/.test(line)) return "write";
      if (/^fsync\(\d+<.*\/pg_wal\/[0-9A-F]{24}>\) += 0/.test(line)) return "flush";
      if (/^fsync\(\d+<.*\/base\/\d+\/\d+>\) += 0/.test(line)) return "flush-table";
      return line.match(/^write\(1<.*"(ready|acknowledged)/)?.[1] ?? [];
    });
  // The closing checkpoint must flush the tables too, or it would let go of log that is still needed.
  expect(steps.join(" ")).toMatch(/ready( (write )+flush acknowledged){6} .*flush-table/);
});

test("when the disk fails, nothing more is acknowledged and nothing hangs", {
  timeout: SLOW,
}, async (context) => {
  const log = join(dataDir, "db", "pg_wal", "000000010000000000000001");
  const lines = await traced(
    context,
    ["-P", log, "-e", "trace=fsync", "-e", "inject=fsync:error=EIO:when=3"],
    6,
  );
  expect(lines.map((line) => line.split(" ")[0]).join(" ")).toMatch(
    /^ready( acknowledged){1,2}( refused){4,5}$/,
  );
  expect(lines.at(-1)).toContain("The embedded database has stopped");
});

test("after kill -9 the directory opens unaided, with every acknowledged commit", {
  timeout: SLOW,
}, async () => {
  const child = spawn(process.execPath, writer(Number.POSITIVE_INFINITY), {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  const acknowledged = [];
  try {
    for await (const line of createInterface({ input: child.stdout })) {
      if (line.startsWith("acknowledged")) acknowledged.push(line.split(" ")[1]);
      if (line !== "acknowledged 30") continue;
      await expect(openEmbedded(dataDir)).rejects.toThrow("Another Countersign is using");
      child.kill("SIGKILL");
    }
  } finally {
    child.kill("SIGKILL");
  }
  expect(await ended).toEqual([null, "SIGKILL"]);

  const db = await openEmbedded(dataDir);
  const stored = JSON.parse(await db.line.ask("select json_agg(note) from written", []));
  await db.close();
  expect(acknowledged.length).toBeGreaterThan(30);
  expect(stored).toEqual(expect.arrayContaining(acknowledged));
});
