import type { KnownBlock } from "@slack/types";
import type { Kill } from "../../kills/kill.ts";
import { activeKills } from "../../kills/queries.ts";
import { inline } from "../../policy/format.ts";
import type { SlackContext } from "../context.ts";
import { withinBytes } from "../fit.ts";
import { context, date, mrkdwn, plain, plural, section } from "../text.ts";
import type { Answer } from "./answer.ts";
import { resumeButton } from "./buttons.ts";
import { halter, targetName } from "./order.ts";

const MOST_KILLS = 8;
const MOST_BYTES = 8000;
const WIDEST_FIRST = ["all", "agent", "tool", "user", "run"];

export async function status(ctx: SlackContext): Promise<Answer> {
  const kills = await activeKills(ctx.core.db.orm);
  if (kills.length === 0)
    return { done: true, lead: "Nothing is halted.", detail: "Agents run under the policy." };
  const lead = `${plural(kills.length, "halt")} in force.`;
  return { done: true, lead, detail: "Each lasts until someone resumes it.", blocks: drawKills(kills) };
}

/** Two blocks a kill, with Resume, and one for any that do not fit. The widest come first, then the newest. */
export function drawKills(kills: readonly Kill[]): KnownBlock[] {
  const rank = (kill: Kill): number => WIDEST_FIRST.indexOf(kill.scope);
  const first = kills.toSorted((a, b) => rank(a) - rank(b) || b.at - a.at).slice(0, MOST_KILLS);
  const rows = withinBytes(first.map(drawKill), MOST_BYTES);
  const more = kills.length - rows.length;
  const rest =
    more > 0 ? [context(plain(`${plural(more, "more halt")} not shown. Resume one by name.`))] : [];
  return [...rows.flat(), ...rest];
}

function drawKill(kill: Kill): KnownBlock[] {
  return [
    { ...section(plain(`⛔ ${targetName(kill)}: ${inline(kill.reason)}`)), accessory: resumeButton(kill) },
    context(mrkdwn(`Halted ${date(kill.at)}`), plain(`by ${halter(kill)}`), plain(`id ${kill.id}`)),
  ];
}
