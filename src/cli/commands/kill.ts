import { Command } from "commander";
import type { KillAnswer, KillRequest } from "../../api/operator-contract.ts";
import { spellingsOf } from "../../api/typed-id.ts";
import { CountersignError, isTransient } from "../../client/errors.ts";
import { Refusal } from "../../errors.ts";
import { nearMatches } from "../../policy/near.ts";
import { SCOPES, scopeOf, targetOf } from "../halts.ts";
import { briefly } from "../records.ts";
import { remote } from "../remote.ts";
import { say, sayJson } from "../terminal.ts";

type Flags = { agent?: string; force?: boolean; json?: boolean };

export function killCommand(): Command {
  return new Command("kill")
    .description("Halt a run, an agent, a user, a tool or everything")
    .argument("<scope>", SCOPES.join(", "))
    .argument("[target]", "the id or name; `all` takes none")
    .argument("[reason...]", "for the audit log, on-call and the agent")
    .option("--agent <name>", "with `run`: only this agent's run of that id")
    .option("--force", "halt a target that matches nothing, for when it appears")
    .option("--json", "print the service's answer")
    .action(async (scope: string, target: string | undefined, reason: string[], flags: Flags) => {
      const order = orderOf(scope, target === undefined ? [] : [target, ...reason]);
      const answer = await send({ ...order, agent: flags.agent, must_match: !flags.force });
      if (flags.json) sayJson(answer);
      else say(...report(answer));
    });
}

function orderOf(word: string, words: string[]): KillRequest {
  const scope = scopeOf(word);
  if (!scope) {
    const [near] = nearMatches(word, SCOPES);
    const meant = /^(status|list|resume)$/i.test(word)
      ? "`countersign resume` lists what is halted, and lifts it."
      : `Did you mean \`countersign kill ${near ?? `run ${word}`}\`?`;
    throw new Refusal("invalid", `Nothing was halted. Start with one of: ${SCOPES.join(", ")}. ${meant}`);
  }
  const [target, ...reason] = scope === "all" ? [undefined, ...words] : words;
  if (scope !== "all" && !target?.trim())
    throw new Refusal("invalid", `Nothing was halted. Say which ${scope}.`);
  return { scope, target: target?.trim(), reason: reason.join(" ").trim() || "no reason given" };
}

/** A pasted id may come with quotes or a full stop. The literal one is tried first, and alone under --force. */
async function send(order: KillRequest): Promise<KillAnswer> {
  const targets = order.target !== undefined && order.must_match ? spellingsOf(order.target) : [order.target];
  let refusal: unknown;
  for (const target of targets) {
    try {
      return await remote<KillAnswer>("POST", "/v1/kills", { body: { ...order, target } });
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      if (error.kind !== "not_found") {
        const outcome = isTransient(error)
          ? "The kill is NOT confirmed; sending it again is safe."
          : "Nothing was halted.";
        throw new CountersignError(error.kind, `${outcome} ${error.message}`, error);
      }
      refusal = new Refusal("not_found", `${error.message}\nTo halt it for when it appears, add --force.`);
    }
  }
  throw refusal;
}

function report(answer: KillAnswer): string[] {
  const { id, already, by, at, reason, warning, cancelled, unreported } = answer;
  const running = [
    "These calls were allowed and have not reported. They may have run, or still be running:",
    ...unreported.map((call) => `  ${call.id}  ${briefly(call)}`),
    "`countersign pending --unreported` lists all such calls.",
  ];
  return [
    already
      ? `Already halted: ${targetOf(answer)}, by ${by} at ${at}: ${reason}`
      : `Halted ${targetOf(answer)}: ${reason}`,
    ...(warning ? [`Warning: ${warning}`] : []),
    `Waiting requests cancelled so far: ${cancelled}`,
    ...(unreported.length > 0 ? running : ["No allowed call is waiting to report."]),
    `To lift it: countersign resume ${id}`,
  ];
}
