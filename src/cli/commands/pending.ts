import { Command } from "commander";
import type { DecisionRecord } from "../../api/contract.ts";
import type { DecisionsPage } from "../../api/operator-contract.ts";
import { withQuery } from "../../client/query.ts";
import { injectionMarkers } from "../../guard/injection.ts";
import { parsePositive } from "../numbers.ts";
import { listedLines, pathOf, wholeLines } from "../records.ts";
import { remote } from "../remote.ts";
import { say, sayJson } from "../terminal.ts";

type Flags = {
  unreported?: boolean;
  agent?: string;
  limit: number;
  after?: string;
  all?: boolean;
  json?: boolean;
};

const PAGE = 200;

export function pendingCommand(): Command {
  return new Command("pending")
    .description("List the requests that wait for a reviewer, oldest first, or show one whole")
    .argument("[id]", "one request, in any state")
    .option("--unreported", "list the allowed calls that have reported no result instead")
    .option("--agent <name>", "only this agent's")
    .option("--limit <count>", "how many to list", parsePositive, 20)
    .option("--after <id>", "go on after this request")
    .option("--all", "list them all")
    .option("--json", "print the records, one a line")
    .action(async (id: string | undefined, flags: Flags) => {
      if (id === undefined) return list(flags);
      const call = await remote<DecisionRecord>("GET", pathOf(id));
      if (flags.json) sayJson(call);
      else say(...wholeLines(call, injectionMarkers));
    });
}

async function list(flags: Flags): Promise<void> {
  // Nobody is left to read the later pages.
  process.stdout.once("error", () => process.exit(0));
  const limit = flags.all ? Number.POSITIVE_INFINITY : flags.limit;
  let count = 0;
  let last: string | undefined;
  for await (const call of calls(flags, Math.min(limit + 1, PAGE))) {
    if (count === limit) return console.error(`There are more. Add --after ${last} for the next, or --all.`);
    if (flags.json) sayJson(call);
    else say(...listedLines(call), "");
    count += 1;
    last = call.id;
  }
  if (count > 0 || flags.json) return;
  const whose = flags.agent === undefined ? "" : ` of agent ${flags.agent}`;
  say(flags.unreported ? `No allowed call${whose} is waiting to report.` : `No request${whose} is waiting.`);
}

async function* calls({ unreported, agent, after }: Flags, pageSize: number): AsyncGenerator<DecisionRecord> {
  const query = { status: unreported ? "claimed" : "pending", limit: pageSize, agent };
  for (let cursor: string | null | undefined = after; cursor !== null; ) {
    const page: DecisionsPage = await remote("GET", withQuery("/v1/decisions", { ...query, after: cursor }));
    yield* page.decisions;
    cursor = page.next;
  }
}
