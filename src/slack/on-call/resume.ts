import type { Kill } from "../../kills/kill.ts";
import { resume } from "../../kills/operations.ts";
import { activeKills } from "../../kills/queries.ts";
import type { SlackContext } from "../context.ts";
import { plural } from "../text.ts";
import { type Answer, RESUMING } from "./answer.ts";
import { namesOf, sameButForCase } from "./names.ts";
import type { Giver } from "./once.ts";
import { targetName } from "./order.ts";
import type { Named } from "./parse.ts";
import { drawKills } from "./status.ts";

export async function resumeKills(ctx: SlackContext, ids: readonly string[], giver: Giver): Promise<Answer> {
  const sentences: string[] = [];
  let lead = "Already resumed.";
  for (const [index, id] of ids.entries()) {
    const { kill, already } = await resume(ctx.core, { id, by: giver.by, once: `${giver.once}:${index}` });
    if (!already) lead = "Resumed.";
    const who = already ? `${kill.resumed?.by.name ?? "Someone"} had already` : "You";
    sentences.push(`${who} lifted the halt on ${targetName(kill)}.`);
  }
  // The resume is committed whether or not the others can be listed.
  const others = await activeKills(ctx.core.db.orm).catch(() => []);
  const left = others.length === 0 ? "" : ` Still in force: ${plural(others.length, "other halt")}.`;
  const detail = `${sentences.join(" ")} Cancelled requests stay cancelled.${left}`;
  return { done: true, lead, detail, blocks: drawKills(others) };
}

export async function resumeNamed(
  ctx: SlackContext,
  named: Named | undefined,
  giver: Giver,
): Promise<Answer> {
  const kills = await activeKills(ctx.core.db.orm);
  const refuse = (detail: string): Answer => ({
    done: false,
    lead: RESUMING.refused,
    detail,
    blocks: drawKills(kills),
  });
  if (kills.length === 0) return refuse("Nothing is halted.");
  if (!named) return refuse("Say what to resume, or choose:");

  const { names, label } = await namesOf(ctx, named);
  const inScope = kills.filter((kill) => !named.scope || kill.scope === named.scope);
  const meant = named.scope === "all" ? inScope : names.flatMap((spellings) => called(spellings, inScope));
  if (meant.length === 0) {
    const what = named.scope === "all" ? "everything" : `${named.scope ?? "anything called"} “${label}”`;
    return refuse(`There is no halt on ${what}. These are in force:`);
  }
  if (new Set(meant.map((kill) => kill.scope)).size > 1)
    return refuse(`“${label}” names several halts. Choose:`);
  const ids = meant.map((kill) => kill.id);
  return resumeKills(ctx, ids, giver);
}

/** The kills with this id or target. One run id can have several, a kill for each agent. */
function called(spellings: readonly string[], kills: readonly Kill[]): Kill[] {
  const known = kills.flatMap(({ id, target }) => (target === undefined ? [id] : [id, target]));
  const name = spellings.find((spelling) => known.includes(spelling)) ?? sameButForCase(spellings, known);
  return name === undefined ? [] : kills.filter(({ id, target }) => id === name || target === name);
}
