import { execFile } from "node:child_process";
import { randomInt } from "node:crypto";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { MIX, requestOf } from "./mix.ts";

const SCRIPT = fileURLToPath(new URL("load.lua", import.meta.url));

/** Sends the mix to a system for a time: `{ answers, rate, p50, p99 }`, in milliseconds. Any error fails it. */
export async function load(system, { connections = 64, seconds = 10, mix = MIX } = {}) {
  const templates = mix.flatMap((kind) =>
    Array(kind.share).fill(JSON.stringify(system.wrap(requestOf(kind)))),
  );
  const headers = Object.entries(system.headers).flatMap(([name, value]) => ["-H", `${name}: ${value}`]);
  const flags = ["-t1", `-c${connections}`, `-d${seconds}s`, "--timeout", "10s", "-s", SCRIPT, ...headers];
  const { stdout } = await promisify(execFile)("wrk", [
    ...flags,
    system.endpoint,
    "--",
    String(randomInt(2 ** 31)),
    ...templates,
  ]);
  const result = JSON.parse(stdout.trim().split("\n").at(-1));
  if (result.errors > 0) throw new Error(`${system.name}: ${result.errors} requests failed\n${stdout}`);
  return result;
}
