import { Command, InvalidArgumentError } from "commander";

type Flags = { policy: string; port: number; host: string; dataDir: string };

const SHUTDOWN_MS = 25_000;

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("A port is a number up to 65535.");
  return Number(text);
}

/** Exits once `stop` has ended after SIGINT or SIGTERM. Nothing acknowledged is lost if it has to be cut short. */
export function stopOnSignal(stop: () => Promise<void>): void {
  let stopping = false;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.on(signal, () => {
      // A terminal and npm each pass Ctrl-C on, so it arrives twice.
      if (stopping) return;
      stopping = true;
      setTimeout(() => process.exit(1), SHUTDOWN_MS);
      void stop().then(() => process.exit(0));
    });
  }
}

export function serveCommand(): Command {
  return new Command("serve")
    .description("run the service")
    .option("--policy <file>", "the policy; SIGHUP reloads it", "countersign.yaml")
    .option("--port <number>", "the port to listen on", parsePort, 7878)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--data-dir <folder>", "where the embedded database lives, without DATABASE_URL", ".countersign")
    .action(async ({ policy, ...flags }: Flags) => {
      const { startService } = await import("../service/service.ts");
      const service = await startService({ ...flags, policyPath: policy, env: process.env });
      process.on("SIGHUP", () => void service.reload());
      stopOnSignal(service.stop);
    });
}
