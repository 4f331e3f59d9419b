import type { activeRuns } from "../../runs/queries.ts";
import { cut, plural } from "../text.ts";

export type ActiveRun = Awaited<ReturnType<typeof activeRuns>>[number];

/** Such as "support for asha · 5 steps · $0.0183". */
export function describeActivity({ agent, user, steps, spentUsd }: ActiveRun): string {
  const who = cut(agent, 30) + (user === undefined ? "" : ` for ${cut(user, 40)}`);
  if (steps === 0) return who;
  const spent = spentUsd.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 4 });
  return `${who} · ${plural(steps, "step")} · $${spent}`;
}
