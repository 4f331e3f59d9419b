import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const FROM_SOURCE = ["--conditions=countersign-source", "--import", "tsx"];
export const CLI = [...FROM_SOURCE, "src/cli/main.ts"];

export function startProcess(command, args, env = {}) {
  const child = spawn(command, args, { cwd: ROOT, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      output[name] += chunk;
    });
  }
  child.stdin.on("error", () => {});
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, output, finished: once(child, "close").then(([code]) => ({ code, ...output })) };
}

export function startNode(args, env) {
  return startProcess(process.execPath, args, env);
}
