import { type ActiveRun, activeRuns } from "../../runs/queries.ts";
import type { Core } from "../../service/core.ts";
import { cut, plural } from "../text.ts";

/** Agents do not say when a run is over, so one counts as active for this long after it was heard of. */
const ACTIVE_MS = 24 * 3_600_000;

export async function recentRuns(core: Core, limit: number): Promise<ActiveRun[]> {
  const runs = await activeRuns(core.db.orm, limit);
  return runs.filter((run) => core.now() - run.lastAt < ACTIVE_MS);
}

/** Such as "support for asha · 5 steps · $0.0183". */
export function describeActivity({ agent, user, steps, spentUsd }: ActiveRun): string {
  const who = cut(agent, 30) + (user === undefined ? "" : ` for ${cut(user, 40)}`);
  if (steps === 0) return who;
  const spent = spentUsd.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 5 });
  return `${who} · ${plural(steps, "step")} · $${spent}`;
}
