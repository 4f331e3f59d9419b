import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const DEBIAN = "/usr/lib/postgresql";

/** The folder with initdb and postgres, if this machine has them. */
export function postgresBin() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const folders = [
    ...versions.map((version) => join(DEBIAN, version, "bin")),
    ...process.env.PATH.split(delimiter),
  ];
  return folders.find((folder) => existsSync(join(folder, "initdb")) && existsSync(join(folder, "postgres")));
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Spawn options for programs that refuse to run as root. */
export function unprivileged() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}

/** A throwaway Postgres on loopback. `settings` are server parameters, such as `{ fsync: "off" }`. */
export async function startCluster(settings = {}) {
  const bin = postgresBin();
  const dir = mkdtempSync(join(tmpdir(), "countersign-pg-"));
  const as = { ...unprivileged(), cwd: dir, stdio: "ignore" };
  if (as.uid) chownSync(dir, as.uid, as.gid);
  const data = join(dir, "data");
  execFileSync(
    join(bin, "initdb"),
    ["-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"],
    as,
  );
  const port = await freePort();
  const parameters = { listen_addresses: "127.0.0.1", unix_socket_directories: dir, port, ...settings };
  const flags = Object.entries(parameters).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  const control = async (...args) => {
    const [code] = await once(spawn(join(bin, "pg_ctl"), ["-D", data, "-w", ...args], as), "exit");
    return code;
  };
  const start = async () => {
    const log = join(dir, "log");
    if ((await control("-l", log, "-o", flags.join(" "), "start")) !== 0)
      throw new Error(`Postgres did not start; see ${log}`);
  };
  /** No checkpoint and no goodbye: the next start has to recover. */
  const crash = () => control("-m", "immediate", "stop");
  await start();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    port,
    dir,
    start,
    crash,
    async stop() {
      await crash();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
