import { Command } from "commander";
import { driverError } from "../db/database.ts";
import { VERSION } from "../version.ts";
import { auditCommand } from "./audit.ts";
import { mcpCommand } from "./mcp.ts";
import { policyCommand } from "./policy.ts";
import { replayCommand } from "./replay.ts";
import { serveCommand } from "./serve.ts";
import { statsCommand } from "./stats.ts";
import { printable } from "./terminal.ts";

function program(): Command {
  const root = new Command("countersign")
    .description("Approve and stop AI agents' actions from Slack")
    .version(VERSION);
  const commands = [
    serveCommand(),
    policyCommand().addCommand(replayCommand()),
    auditCommand(),
    statsCommand(),
    mcpCommand(),
    // Listed for the help. main.ts runs it.
    new Command("hook").description("a Claude Code hook that asks Countersign before each tool call"),
  ];
  for (const command of commands) root.addCommand(command);
  return root.enablePositionalOptions();
}

export async function run(argv: string[]): Promise<void> {
  try {
    await program().parseAsync(argv);
  } catch (error) {
    const lines = driverError(error).message.split("\n");
    process.stderr.write(`countersign: ${lines.map(printable).join("\n")}\n`);
    process.exitCode = 1;
  }
}
