import { inArray } from "drizzle-orm";
import type { Person } from "../../approvals/call.ts";
import { isListed } from "../../approvals/reviewers.ts";
import { type Meter, meterId } from "../../budgets/meter.ts";
import { windowOf } from "../../budgets/windows.ts";
import type { Kill } from "../../kills/kill.ts";
import { activeKills } from "../../kills/queries.ts";
import { meters } from "../../ledger/schema.ts";
import type { ActiveRun } from "../../runs/queries.ts";
import type { Core } from "../../service/core.ts";
import { isOnCall, isOwner } from "../on-call/access.ts";
import { recentRuns } from "../on-call/activity.ts";
import { type Queue, queueOf } from "./queue.ts";
import type { HomeTuning } from "./tuning.ts";

const MOST_RUNS_READ = 60;

/** `spent` is the budget that has stopped it, if one has. */
export type ListedRun = ActiveRun & { spent?: Meter };

/** What one person may see. A part that is absent is none of their business. */
export interface Overview {
  waiting?: Queue;
  kills?: Kill[];
  runs?: ListedRun[];
  tuning?: HomeTuning;
}

export async function loadOverview(
  core: Core,
  person: Person,
  tuning: () => HomeTuning | undefined,
): Promise<Overview> {
  const { orm } = core.db;
  const policy = core.policy();
  const onCall = isOnCall(policy, person);
  const reviews = [...policy.reviews.values()]
    .filter((review) => isListed(review, person))
    .map(({ name }) => name);
  const owned = [...policy.agents.keys()].filter((agent) => isOwner(policy, agent, person));

  const [waiting, kills, runs] = await Promise.all([
    reviews.length > 0 ? queueOf(core, person, reviews) : undefined,
    onCall ? activeKills(orm) : undefined,
    onCall || owned.length > 0 ? recentRuns(core, MOST_RUNS_READ) : undefined,
  ]);
  const theirRuns = runs?.filter((run) => onCall || owned.includes(run.agent));
  const figures = onCall || reviews.length > 0 ? tuning() : undefined;
  const mayTune = ({ review }: { review: string }): boolean => onCall || reviews.includes(review);
  return {
    waiting,
    kills,
    runs: theirRuns && (await withSpentBudgets(core, theirRuns)),
    tuning: figures && {
      ...figures,
      rules: figures.rules.filter(mayTune),
      advice: figures.advice.filter(mayTune),
    },
  };
}

/** A budget's notice goes to the owner alone, so this is where on-call finds Grant more. */
async function withSpentBudgets(core: Core, runs: readonly ActiveRun[]): Promise<ListedRun[]> {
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
