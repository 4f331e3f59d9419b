import type { Button, KnownBlock } from "@slack/types";
import type { Kill, KillTarget } from "../../kills/kill.ts";
import type { ActiveRun } from "../../runs/queries.ts";
import { ACTIONS, button } from "../actions.ts";
import { describeActivity } from "../on-call/activity.ts";
import { grantButton, haltButton } from "../on-call/buttons.ts";
import { encodeOrder } from "../on-call/order.ts";
import { dateLeaf, leaf, line, richText } from "../text.ts";
import type { ListedRun } from "./overview.ts";

/** Three blocks a run. Only on-call is given `kills`, and only on-call can halt. */
export function drawRun(run: ListedRun, kills: readonly Kill[] | undefined): KnownBlock[] {
  const target: KillTarget = { scope: "run", target: run.runId, agent: run.agent };
  const isHalted = kills?.some((kill) => names(kill, run));
  const title = line(leaf(run.runId, { bold: true }, 100), ...(isHalted ? [" ⛔ halted"] : []));
  // To the minute, so that a busy run does not change the view on every call.
  const lastAt = dateLeaf(run.lastAt - (run.lastAt % 60_000));
  const lines = [title, line(`${describeActivity(run)} · last active `, lastAt)];
  const buttons: Button[] = [button("Timeline", ACTIONS.timeline, encodeOrder(target))];
  if (run.spent?.stop) {
    lines.push(line(leaf(`💸 ${run.spent.stop.reason}`, undefined, 300)));
    buttons.push(grantButton({ meter: run.spent.id, stop: run.spent.stop.seq }));
  }
  if (kills && !isHalted) buttons.push(haltButton("Halt", { ...target, reason: "halted from App Home" }));
  return [richText(...lines), { type: "actions", elements: buttons }, { type: "divider" }];
}

/** Whether the kill names this run. One that reaches it through a parent leaves its Halt button, harmlessly. */
function names({ scope, target, agent }: Kill, run: ActiveRun): boolean {
  if (scope === "run") return target === run.runId && (agent ?? run.agent) === run.agent;
  return (
    scope === "all" ||
    (scope === "agent" && target === run.agent) ||
    (scope === "user" && target === run.user)
  );
}
