import { existsSync } from "node:fs";
import { Command } from "commander";
import { Refusal } from "../../errors.ts";
import { DEFAULTS } from "../../setup/defaults.ts";
import { tokenProblems } from "../../setup/tokens.ts";
import { parsePort } from "../numbers.ts";
import { stopOnSignal } from "../signals.ts";

type Flags = { policy: string; port: number; host: string; dataDir: string };

const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

export function serveCommand(): Command {
  return new Command("serve")
    .description("Run the service")
    .option("--policy <file>", "the policy; SIGHUP reloads it", DEFAULTS.policy)
    .option("--port <number>", "the port to listen on", parsePort, DEFAULTS.port)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option(
      "--data-dir <folder>",
      "where the embedded database lives, without DATABASE_URL",
      DEFAULTS.dataDir,
    )
    .action(serve);
}

async function serve(flags: Flags): Promise<void> {
  const { policy: policyPath, port, host, dataDir } = flags;
  if (!existsSync(policyPath)) {
    throw new Refusal(
      "invalid",
      `There is no policy at ${policyPath}. \`countersign init\` writes one, or name yours with --policy FILE.`,
    );
  }
  // Said before a database is made, which takes seconds.
  const problems = tokenProblems(process.env).map(({ text, fix }) => `${text}. ${fix}`);
  if (problems.length > 0) {
    const demo = "To try Countersign with no Slack app, run `countersign demo`.";
    throw new Refusal("invalid", [...problems, demo].join("\n"));
  }
  if (!LOG_LEVELS.includes(process.env.LOG_LEVEL?.toLowerCase() ?? "info"))
    throw new Refusal("invalid", `LOG_LEVEL must be one of: ${LOG_LEVELS.join(", ")}. Or leave it out.`);

  const starting = import("../../service/service.ts").then(({ startService }) =>
    startService({ policyPath, port, host, dataDir, env: process.env }),
  );
  // Heard from the outset: unheard, a reload sent during a long start would end the process.
  process.on("SIGHUP", () => void starting.then(({ reload }) => reload()).catch(() => {}));
  const service = await starting.catch((error) => {
    throw startFailure(error, flags);
  });
  stopOnSignal(service.stop);
  if (process.stderr.isTTY)
    process.stderr.write(`Countersign is ready at ${service.url}. Ctrl-C stops it.\n`);
}

/** The system's errors, put in terms of the flag that fixes them. */
function startFailure(error: NodeJS.ErrnoException, { port, host, dataDir }: Flags): Error {
  const { code, syscall } = error;
  const refusal = (message: string): Refusal => new Refusal("unavailable", message);
  if (code === "EADDRINUSE")
    return refusal(`Port ${port} is taken. Stop what is using it, or choose another with --port.`);
  if (code === "EACCES" && syscall === "listen")
    return refusal(`This user may not listen on port ${port}. Choose one above 1023 with --port.`);
  if (syscall === "listen" || syscall === "getaddrinfo")
    return refusal(`${host} is not an address of this machine. Use --host 127.0.0.1, or 0.0.0.0 for all.`);
  if (syscall === "mkdir" || syscall === "open")
    return refusal(
      `Cannot keep data in ${dataDir} (${error.message}). Choose another folder with --data-dir.`,
    );
  return error;
}
