import { spawn } from "node:child_process";
import { once } from "node:events";
import { PassThrough } from "node:stream";
import { messageOf } from "../client/errors.ts";
import { splitLines } from "../client/lines.ts";
import { Refusal } from "../errors.ts";
import type { Link } from "./upstream.ts";

const GRACE_MS = 1000;

export async function stdioLink(command: string, args: string[]): Promise<Link> {
  // With the key, the guarded server could ask and report in the agent's name.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("COUNTERSIGN_")),
  );
  const child = spawn(command, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn").catch((error: unknown) => {
    throw new Refusal("invalid", `Cannot start the MCP server: ${messageOf(error)}`);
  });
  const exited = once(child, "exit");
  // Each write's own callback hears of the error.
  child.stdin.on("error", () => {});
  // Node discards the output of a child that exits before anyone reads it.
  const output = child.stdout.pipe(new PassThrough({ encoding: "utf8" }));
  child.stdout.on("error", () => output.end());

  return {
    lines: splitLines(output),
    send: (line) =>
      new Promise((resolve, reject) => {
        child.stdin.write(`${line}\n`, (error) => (error ? reject(error) : resolve()));
      }),
    async close() {
      child.stdin.end();
      const timers = [
        setTimeout(() => child.kill("SIGTERM"), GRACE_MS),
        setTimeout(() => child.kill("SIGKILL"), 2 * GRACE_MS),
      ];
      await exited;
      for (const timer of timers) clearTimeout(timer);
      // A launcher's own children may still hold the pipe, which would keep the proxy alive.
      child.stdout.destroy();
      output.destroy();
    },
  };
}
