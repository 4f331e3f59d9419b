import { Command, Option } from "commander";
import type { GrantAnswer, GrantRequest } from "../../api/operator-contract.ts";
import { currencyOf } from "../../policy/amounts.ts";
import { parseDollars, parsePositive } from "../numbers.ts";
import { remote } from "../remote.ts";
import { say, sayJson } from "../terminal.ts";

type Flags = NonNullable<GrantRequest["amounts"]> & { run?: string; user?: string; json?: boolean };

export function grantCommand(): Command {
  return new Command("grant")
    .description("Grant more of a budget: with no amount, a spent one gets its allowance over again")
    .argument("<agent>", "whose budget; with neither --run nor --user, its own for today")
    .addOption(new Option("--run <id>", "this root run's budget").conflicts("user"))
    .option("--user <user>", "this user's budget for today")
    .option("--steps <count>", "more model steps", parsePositive)
    .option("--usd <amount>", "more dollars", parseDollars)
    .option("--tokens <count>", "more tokens", parsePositive)
    .option("--calls <count>", "more tool calls", parsePositive)
    .option("--seconds <count>", "more seconds, for a run", parsePositive)
    .option("--json", "print the service's answer")
    .action(grant);
}

async function grant(agent: string, flags: Flags): Promise<void> {
  const { run, user, json, steps, usd, tokens, calls, seconds } = flags;
  const amounts = { steps, usd, tokens, calls, seconds };
  const given = Object.values(amounts).some((amount) => amount !== undefined);
  const body: GrantRequest = { agent, run_id: run, user, amounts: given ? amounts : undefined };
  const answer = await remote<GrantAnswer>("POST", "/v1/grants", { body });
  if (json) return sayJson(answer);
  const totals = Object.entries(answer.granted).map(([name, amount]) =>
    name === "usd" ? currencyOf("USD").format(amount) : `${amount} ${name}`,
  );
  const whose = run === undefined ? `${user === undefined ? "" : `user ${user} `}today` : `run ${run}`;
  say(`Granted more to agent ${agent}, for ${whose}. All grants so far: ${totals.join(", ")}.`);
}
