import { Command } from "commander";
import { driverError } from "../db/database.ts";
import { loadEnvFile } from "../setup/env-file.ts";
import { VERSION } from "../version.ts";
import { adviceOn } from "./advice.ts";
import { printable } from "./terminal.ts";

/** In the order of the help. Only the one that was typed is loaded. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  demo: async () => (await import("./commands/demo.ts")).demoCommand(),
  init: async () => (await import("./commands/init.ts")).initCommand(),
  key: async () => (await import("./commands/key.ts")).keyCommand(),
  doctor: async () => withEnvFile((await import("./commands/doctor.ts")).doctorCommand()),
  serve: async () => withEnvFile((await import("./commands/serve.ts")).serveCommand()),
  kill: async () => withEnvFile((await import("./commands/kill.ts")).killCommand()),
  resume: async () => withEnvFile((await import("./commands/resume.ts")).resumeCommand()),
  pending: async () => withEnvFile((await import("./commands/pending.ts")).pendingCommand()),
  approve: async () => withEnvFile((await import("./commands/review.ts")).approveCommand()),
  reject: async () => withEnvFile((await import("./commands/review.ts")).rejectCommand()),
  settle: async () => withEnvFile((await import("./commands/settle.ts")).settleCommand()),
  grant: async () => withEnvFile((await import("./commands/grant.ts")).grantCommand()),
  policy: async () =>
    (await import("./commands/policy.ts"))
      .policyCommand()
      .addCommand(withEnvFile((await import("./commands/replay.ts")).replayCommand())),
  audit: async () => withEnvFile((await import("./commands/audit.ts")).auditCommand()),
  stats: async () => withEnvFile((await import("./commands/stats.ts")).statsCommand()),
  database: async () => withEnvFile((await import("./commands/database.ts")).databaseCommand()),
  // These two act for an agent, which must not pick up the operator's key from an env file.
  mcp: async () => (await import("./commands/mcp.ts")).mcpCommand(),
  // Listed for the help. main.ts runs it.
  hook: async () => {
    const { USAGE } = await import("../hook/flags.ts");
    return new Command("hook")
      .description("A Claude Code hook that asks before each tool call")
      .configureHelp({ formatHelp: () => USAGE });
  },
};

/** The flag is not `--env-file`, which Node takes for itself even after the script's name. */
function withEnvFile(command: Command): Command {
  for (const subcommand of command.commands) withEnvFile(subcommand);
  if (command.commands.length > 0) return command;
  return command
    .option("--env <file>", "read variables from this file (default: .env, if there is one)")
    .hook("preAction", () => loadEnvFile(command.opts<{ env?: string }>().env, process.env));
}

export async function program(typed = ""): Promise<Command> {
  const root = new Command("countersign")
    .description("Approve and stop AI agents' actions from Slack")
    .version(VERSION, "-V, --version", "Print the version")
    .helpOption("-h, --help", "Show this help")
    .helpCommand("help [command]", "Show the help for a command");
  if (typed === "--version" || typed === "-V") return root;
  const all = Object.entries(COMMANDS);
  const named = all.filter(([name]) => name === typed);
  for (const [, load] of named.length > 0 ? named : all) root.addCommand(await load());
  return root.enablePositionalOptions();
}

export async function run(argv: string[]): Promise<void> {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // The reader has had enough, as `head` does. The command still ends with its own exit code.
    if (error.code !== "EPIPE") throw error;
  });
  try {
    await (await program(argv[2])).parseAsync(argv);
  } catch (error) {
    const advice = argv[2] === "mcp" ? [] : adviceOn(error);
    const lines = [...driverError(error).message.split("\n"), ...advice];
    process.stderr.write(`countersign: ${lines.map(printable).join("\n")}\n`);
    process.exitCode = 1;
  }
}
