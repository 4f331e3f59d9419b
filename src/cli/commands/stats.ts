import { Command } from "commander";
import { withQuery } from "../../client/query.ts";
import type { Report } from "../../stats/report.ts";
import { remote } from "../remote.ts";
import { reportLines } from "../stats-table.ts";
import { say, sayJson } from "../terminal.ts";

export function statsCommand(): Command {
  return new Command("stats")
    .description("Show how reviewers answer, by tool and rule, with advice")
    .option("--since <time>", "the start of the period: 12h, 30d or 2026-03-01", "30d")
    .option("--json", "print the report as JSON")
    .action(async ({ since, json }: { since: string; json?: boolean }) => {
      const report = await remote<Report>("GET", withQuery("/v1/stats", { since }), {
        timeoutMs: 120_000,
      });
      if (json) sayJson(report);
      else say(...reportLines(report));
    });
}
