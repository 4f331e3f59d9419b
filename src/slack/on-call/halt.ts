import type { KnownBlock } from "@slack/types";
import type { KillScope } from "../../api/contract.ts";
import { Refusal } from "../../errors.ts";
import type { KillTarget } from "../../kills/kill.ts";
import { type KillResult, kill } from "../../kills/operations.ts";
import { nearMatches } from "../../policy/near.ts";
import type { Policy } from "../../policy/types.ts";
import { ACTIONS } from "../actions.ts";
import type { SlackContext } from "../context.ts";
import { plural } from "../text.ts";
import { type Answer, HALTING } from "./answer.ts";
import { haltButton } from "./buttons.ts";
import { namesOf, sameButForCase } from "./names.ts";
import type { Giver } from "./once.ts";
import { type Order, targetName } from "./order.ts";
import { KEYWORDS, type Named } from "./parse.ts";

const MOST_SUGGESTIONS = 5;

/** Halts exactly this target, which the person picked from what exists. */
export async function halt(ctx: SlackContext, order: Order, giver: Giver): Promise<Answer> {
  return halted([await kill(ctx.core, { ...order, reason: order.reason ?? "", ...giver })]);
}

/** Halts what a typed name stands for, or nothing if it stands for nothing. */
export async function haltNamed(
  ctx: SlackContext,
  named: Named,
  reason: string,
  giver: Giver,
): Promise<Answer> {
  const scope = named.scope ?? "run";
  if (scope === "all") return halt(ctx, { scope, reason }, giver);

  const outcomes: KillResult[] = [];
  const near = new Set<string>();
  const attempt = async (target: string): Promise<boolean> => {
    const once = `${giver.once}:${target}`;
    try {
      const order = { scope, target, reason, by: giver.by, once, mustMatch: true };
      outcomes.push(await kill(ctx.core, order));
      return true;
    } catch (error) {
      if (!(error instanceof Refusal) || error.kind !== "not_found") throw error;
      for (const name of [error.extensions.near ?? []].flat()) near.add(name);
      return false;
    }
  };

  const { names, label } = await namesOf(ctx, named);
  for (const spellings of names) {
    let found = false;
    for (const spelling of spellings) found ||= await attempt(spelling);
    const meant = found ? undefined : sameButForCase(spellings, [...near]);
    if (meant !== undefined) await attempt(meant);
  }
  if (outcomes.length > 0) return halted(outcomes);
  return noMatch(ctx.core.policy(), named, label, [...near], reason);
}

function halted(outcomes: readonly KillResult[]): Answer {
  const sentences = outcomes.map(({ kill: stored, already, cancelled, unreported }) => {
    if (already) return `${stored.by.name} had already halted ${targetName(stored)}.`;
    const running =
      unreported.length === 0 ? "" : " Some calls were allowed earlier and may still be running.";
    const soFar = stored.cancelled === undefined ? " so far" : "";
    const stopped =
      stored.scope === "all"
        ? "No agent gets another call allowed"
        : `No more calls are allowed for ${targetName(stored)}`;
    return `${stopped}; ${plural(cancelled, "request")} cancelled${soFar}.${running}`;
  });
  const lead = outcomes.every(({ already }) => already) ? "Already halted." : "Halted.";
  return { done: true, lead, detail: sentences.join(" ") };
}

function noMatch(policy: Policy, named: Named, label: string, near: string[], reason: string): Answer {
  const scope = named.scope ?? "run";
  const inScope = (of: KillScope, names: Iterable<string>): KillTarget[] =>
    of === scope ? [] : nearMatches(label, names).map((target) => ({ scope: of, target }));
  const suggestions = [
    ...near.map((target) => ({ scope, target })),
    ...inScope("agent", policy.agents.keys()),
    ...inScope("tool", policy.tools.keys()),
  ].slice(0, MOST_SUGGESTIONS);

  const words = named.scope ? [] : nearMatches(label, KEYWORDS).map((word) => `/agent-kill ${word}`);
  const guesses = [...suggestions.map(targetName), ...words];
  const next =
    guesses.length > 0
      ? `Did you mean ${guesses.join(" or ")}?`
      : "Type /agent-kill alone to pick from what is active.";
  const missing = named.scope
    ? `No ${scope} matches “${label}”.`
    : `“${label}” is neither a command nor a run.`;
  return {
    done: false,
    lead: HALTING.refused,
    detail: `${missing} ${next}`,
    blocks: offer(suggestions, reason),
  };
}

/** For a command that may not have been meant as a kill. */
export function askFirst(named: Named, reason: string): Answer {
  if (named.scope !== "all") {
    const detail = `The command word goes first: /agent-kill resume run ID, or /agent-kill status. To halt, give another reason than “${reason}”.`;
    return { done: false, lead: HALTING.refused, detail };
  }
  const detail = `“all ${reason}” may not be an order to halt everything. /agent-kill status lists what is halted, and /agent-kill resume all lifts a halt on everything.`;
  return { done: false, lead: HALTING.refused, detail, blocks: offer([{ scope: "all" }], reason) };
}

function offer(targets: readonly KillTarget[], reason: string): KnownBlock[] {
  const elements = targets.map((target, index) =>
    haltButton(`Halt ${targetName(target)}`, { ...target, reason }, `${ACTIONS.halt}:${index}`),
  );
  return elements.length === 0 ? [] : [{ type: "actions", elements }];
}
