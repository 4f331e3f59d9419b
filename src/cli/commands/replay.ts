import { Command } from "commander";
import { resolveEndpoint } from "../../client/transport.ts";
import { parseWhole } from "../numbers.ts";
import { say, sayJson } from "../terminal.ts";

interface ReplayFlags {
  from?: string;
  since?: string;
  agent?: string;
  tool?: string;
  examples: number;
  json?: boolean;
  failOnChange?: boolean;
}

export function replayCommand(): Command {
  return new Command("replay")
    .description("Run a candidate policy over the recorded calls, and list what would change")
    .argument("<candidate>", "the policy file to try")
    .option("--from <file>", "an audit export in JSON Lines, in place of the service's log")
    .option("--since <time>", "report only on calls from this time: 12h, 30d or 2026-03-01")
    .option("--agent <name>", "report only on this agent")
    .option("--tool <name>", "report only on this tool")
    .option("--examples <count>", "how many calls to list for each kind of change", parseWhole, 5)
    .option("--json", "print the whole report as JSON")
    .option("--fail-on-change", "exit with 1 if any call would change, or might")
    .action(replayLog);
}

async function replayLog(candidate: string, flags: ReplayFlags): Promise<void> {
  const { exportInFile, fetchExport } = await import("../../audit/export/fetch.ts");
  const { parseInstant } = await import("../../audit/period.ts");
  const { loadPolicy } = await import("../../policy/load.ts");
  const { replay } = await import("../../replay/replay.ts");
  const { reportLines } = await import("../../replay/wording.ts");

  const policy = await loadPolicy(candidate);
  const selection = {
    since: parseInstant("--since", flags.since, Date.now()),
    agent: flags.agent,
    tool: flags.tool,
  };
  const bytes = flags.from === undefined ? fetchExport(resolveEndpoint()) : exportInFile(flags.from);
  const report = await replay(policy, bytes, selection);
  if (flags.json) sayJson(report);
  else for (const line of reportLines(report, flags.examples)) say(line);
  if (flags.failOnChange && report.differences.length > 0) process.exitCode = 1;
}
