import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { apiAt } from "./api.ts";

const MAIN = fileURLToPath(new URL("../../src/cli/main.ts", import.meta.url));
const TSX = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;

/** Starts the command line from source. Of this process's environment it gets only PATH. */
export function spawnCli(args, { env, cwd } = {}) {
  const child = spawn(process.execPath, ["--import", TSX, MAIN, ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  /** Resolves with the first match in what it prints; rejects if it ends first. */
  const printed = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => pattern.test(output.stdout) && resolve(pattern.exec(output.stdout));
      child.stdout.on("data", look);
      look();
      ended.then(() =>
        reject(new Error(`It ended without printing ${pattern}:\n${output.stdout}${output.stderr}`)),
      );
    });
  return { child, output, ended, printed };
}

/** Runs a command to its end: `{ code, stdout, stderr }`. */
export function cli(args, options) {
  const { child, ended } = spawnCli(args, options);
  child.stdin.end(options?.input);
  return ended;
}

/** `countersign serve` in a process of its own, once it is ready. */
export async function serve(args, options) {
  const started = spawnCli(["serve", "--port", "0", ...args], options);
  const [, url] = await started.printed(/"url":"([^"]+)".*"msg":"ready"/);
  return { ...started, ...apiAt(url) };
}
