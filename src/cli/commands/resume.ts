import { Command } from "commander";
import type { KillRecord } from "../../api/operator-contract.ts";
import { spellingsOf } from "../../api/typed-id.ts";
import { Refusal } from "../../errors.ts";
import { killLines, scopeOf, targetOf } from "../halts.ts";
import { remote } from "../remote.ts";
import { printable, say, sayJson } from "../terminal.ts";

type Flags = { agent?: string; json?: boolean };

export function resumeCommand(): Command {
  return new Command("resume")
    .description("Lift a kill; with no arguments, list what is halted")
    .argument("[id-or-scope]", "a kill's id, or run, agent, user, tool or all")
    .argument("[target]", "the id or name that was halted")
    .option("--agent <name>", "with `run`: the kill that was narrowed to this agent")
    .option("--json", "print the kills, one a line")
    .action(resume);
}

async function resume(first: string | undefined, target: string | undefined, flags: Flags): Promise<void> {
  const { kills } = await remote<{ kills: KillRecord[] }>("GET", "/v1/kills");
  if (first === undefined) {
    if (flags.json) return sayJson(...kills);
    return say(...(kills.length > 0 ? kills.flatMap(killLines) : ["Nothing is halted."]));
  }

  const matches = matching(kills, first, target).filter((kill) => !flags.agent || kill.agent === flags.agent);
  const [kill] = matches;
  if (!kill) throw notResumed(kills.length > 0 ? "No kill matches. In force:" : "Nothing is halted.", kills);
  if (matches.length > 1) throw notResumed("Several kills match, so name one by its id:", matches);

  const lifted = await remote<KillRecord>("DELETE", `/v1/kills/${encodeURIComponent(kill.id)}`);
  if (flags.json) return sayJson(lifted);
  const others = kills.filter((other) => other !== kill);
  say(
    `Resumed ${targetOf(lifted)}. Cancelled requests stay cancelled.`,
    ...(others.length > 0 ? ["Still halted:", ...others.flatMap(killLines)] : []),
  );
}

/** One word is `all`, a kill's id, or a target of any scope. */
function matching(kills: KillRecord[], first: string, target: string | undefined): KillRecord[] {
  const scope = scopeOf(first);
  if (scope === "all" && target === undefined) return kills.filter((kill) => kill.scope === "all");
  const isNamed = (kill: KillRecord, name: string): boolean =>
    target === undefined
      ? kill.id === name || kill.target === name
      : kill.scope === scope && kill.target === name;
  const bySpelling = spellingsOf((target ?? first).trim()).map((name) =>
    kills.filter((kill) => isNamed(kill, name)),
  );
  return bySpelling.find((found) => found.length > 0) ?? [];
}

function notResumed(why: string, kills: KillRecord[]): Refusal {
  const lines = [`Nothing was resumed. ${why}`, ...kills.flatMap(killLines).map(printable)];
  return new Refusal("not_found", lines.join("\n"));
}
