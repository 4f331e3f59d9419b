import type { Button, KnownBlock } from "@slack/types";
import { inArray } from "drizzle-orm";
import { type Meter, meterId } from "../../budgets/meter.ts";
import { windowOf } from "../../budgets/windows.ts";
import type { Kill, KillTarget } from "../../kills/kill.ts";
import { meters } from "../../ledger/schema.ts";
import type { ActiveRun } from "../../runs/queries.ts";
import type { Core } from "../../service/core.ts";
import { button } from "../actions.ts";
import { encodeOrder, grantButton, haltButton } from "../on-call/buttons.ts";
import { describeActivity } from "../on-call/runs.ts";
import { dateLeaf, leaf, line, richText } from "../text.ts";
import { TIMELINE } from "./timeline.ts";

/** `spent` is the budget that has stopped it, if one has. */
export type ListedRun = ActiveRun & { spent?: Meter };

/** A budget's notice goes to the owner alone, so this is where on-call finds Grant more. */
export async function withSpentBudgets(core: Core, runs: readonly ActiveRun[]): Promise<ListedRun[]> {
  const day = windowOf(core.policy().timeZone, "day", core.now());
  const metersOf = ({ agent, runId, user }: ActiveRun): string[] => [
    meterId("run", agent, runId),
    meterId("userPerDay", agent, user, day),
    meterId("perDay", agent, undefined, day),
  ];
  const rows = await core.db.orm
    .select()
    .from(meters)
    .where(inArray(meters.key, runs.flatMap(metersOf)));
  const stopped = rows.map((row) => JSON.parse(row.doc) as Meter).filter((meter) => meter.stop);
  return runs.map((run) => ({ ...run, spent: stopped.find((meter) => metersOf(run).includes(meter.id)) }));
}

/** Three blocks a run. Only on-call is given `kills`, and only on-call can halt. */
export function drawRun(run: ListedRun, kills: readonly Kill[] | undefined): KnownBlock[] {
  const target: KillTarget = { scope: "run", target: run.runId, agent: run.agent };
  const isHalted = kills?.some((kill) => names(kill, run));
  const title = line(leaf(run.runId, { bold: true }, 100), ...(isHalted ? [" ⛔ halted"] : []));
  // To the minute, so that a busy run does not change the view on every call.
  const lastAt = dateLeaf(run.lastAt - (run.lastAt % 60_000));
  const lines = [title, line(`${describeActivity(run)} · last active `, lastAt)];
  const buttons: Button[] = [button("Timeline", TIMELINE, encodeOrder(target))];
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
