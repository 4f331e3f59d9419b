import { Command, Option } from "commander";

const actions = () => import("../../audit/commands.ts");
const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function auditCommand(): Command {
  const audit = new Command("audit").description("Read, export and verify the audit log");
  audit
    .command("show")
    .description("What an agent did in a run, and who allowed it")
    .argument("<run>", "the run's id")
    .option("--agent <name>", "whose run, if several agents used that id")
    .option("--json", "print the entries themselves, one a line")
    .action(async (run, flags) => (await actions()).show(run, flags));
  audit
    .command("export")
    .description("Write the log, or part of it, as JSON Lines or CSV")
    .addOption(
      new Option("--format <format>", "default: csv for a .csv file, else jsonl").choices(["jsonl", "csv"]),
    )
    .option("-o, --out <file>", "a new file to write, in place of standard output")
    .option("--since <time>", "from this time: 12h, 30d, 2026-03-01 or 2026-03-01T09:30:00Z")
    .option("--until <time>", "up to, and not including, this time")
    .option("--agent <name>", "only this agent's entries")
    .option("--user <user>", "only what was done for this user")
    .option("--tool <name>", "only calls of this tool")
    .option("--run <id>", "only this run")
    .action(async (flags) => (await actions()).exportLog(flags));
  audit
    .command("verify")
    .description("Check the hash chain of the service's log, or of an export")
    .argument("[file]", "a whole export in JSON Lines, or - for standard input")
    .option("--public-key <key>", "trust only this key, or those in this file; can be repeated", repeatable)
    .option(
      "--checkpoint <checkpoint>",
      "one kept outside the database, or a file of them; can be repeated",
      repeatable,
    )
    .action(async (file, flags) => (await actions()).verify(file, flags));
  audit
    .command("checkpoint")
    .description("Sign the log as it stands, publish that checkpoint and print it")
    .action(async () => (await actions()).checkpoint());
  audit
    .command("key")
    .description("Print the public keys that sign checkpoints, the current one first")
    .action(async () => (await actions()).printKeys());
  audit
    .command("prune")
    .description("Archive, verify and then remove the entries that are older than audit.retention")
    .option("-o, --out <file>", "the new archive (default: audit-through-N.jsonl)")
    .option("--dry-run", "only say how far it would prune")
    .action(async (flags) => (await actions()).prune(flags));
  return audit;
}
