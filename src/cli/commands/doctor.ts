import { Command } from "commander";
import { DEFAULTS } from "../../setup/defaults.ts";
import type { Level } from "../../setup/doctor/finding.ts";
import { say, sayJson } from "../terminal.ts";

type Flags = { policy: string; dataDir: string; strict?: boolean; json?: boolean };

const MARKS: Record<Level, string> = { ok: "ok  ", note: "note", warning: "WARN", failure: "FAIL" };

export function doctorCommand(): Command {
  return new Command("doctor")
    .description("Check the policy, Slack, the database and the service, and say how to fix what is wrong")
    .option("--policy <file>", "the policy", DEFAULTS.policy)
    .option("--data-dir <folder>", "where the embedded database lives", DEFAULTS.dataDir)
    .option("--strict", "fail on warnings too")
    .option("--json", "print the findings, one a line")
    .action(doctor);
}

async function doctor({ policy: policyPath, dataDir, strict, json }: Flags): Promise<void> {
  const { examine } = await import("../../setup/doctor/examine.ts");
  const counts: Record<Level, number> = { ok: 0, note: 0, warning: 0, failure: 0 };
  let heading = "";
  for await (const { area, level, text, fix } of examine({ policyPath, dataDir, env: process.env })) {
    counts[level] += 1;
    if (json) sayJson({ area, level, text, fix });
    else
      say(
        ...(area === heading ? [] : [area]),
        `  ${MARKS[level]}  ${text}`,
        ...(fix ? [`        Fix: ${fix}`] : []),
      );
    heading = area;
  }
  const { failure, warning } = counts;
  if (!json)
    say("", failure + warning > 0 ? `Failures: ${failure}. Warnings: ${warning}.` : "All checks passed.");
  if (failure > 0 || (strict && warning > 0)) process.exitCode = 1;
}
