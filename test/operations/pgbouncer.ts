import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { freePort, unprivileged } from "../support/cluster.ts";

const program = [...process.env.PATH.split(delimiter), "/usr/sbin"]
  .map((folder) => join(folder, "pgbouncer"))
  .find(existsSync);

/** In CI a missing PgBouncer fails the tests instead. */
export const skipPgBouncer = !program && !process.env.CI;
if (skipPgBouncer) console.warn("Skipping the tests behind PgBouncer, which is not installed.");

/** The URL of the same database through PgBouncer in transaction mode, until the test ends. */
export async function behindPgBouncer(url) {
  const dir = mkdtempSync(join(tmpdir(), "countersign-pgbouncer-"));
  chmodSync(dir, 0o755);
  const port = await freePort();
  const settings = [
    "[databases]",
    `* = host=127.0.0.1 port=${new URL(url).port} user=postgres`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = any",
    "pool_mode = transaction",
    // Few connections, taken in turn and wiped after each transaction: any use of session state shows.
    "default_pool_size = 3",
    "server_round_robin = 1",
    "server_reset_query_always = 1",
  ];
  writeFileSync(join(dir, "pgbouncer.ini"), settings.join("\n"), { mode: 0o644 });
  const child = spawn(program ?? "pgbouncer", ["pgbouncer.ini"], { ...unprivileged(), cwd: dir });
  const ended = once(child, "close");
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    log += text;
  });
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
    rmSync(dir, { recursive: true, force: true });
  });
  await expect.poll(() => log).toContain("process up");
  return Object.assign(new URL(url), { port }).href;
}
