import { and, eq, sql } from "drizzle-orm";
import { type Orm, rowsOf } from "../../db/database.ts";
import { slackLanes } from "../schema.ts";
import { PRIORITY } from "./message.ts";

/** A queue with something in it, and the priority of its first message. */
export type Lane = { name: string; priority: number; paused: boolean; broken: boolean };

/** Hops through the index from one lane's head to the next, so the cost does not grow with the backlog. */
export function waitingLanes(orm: Orm, now: number): Promise<Lane[]> {
  const heads = sql`select lane, priority from slack_messages where dirty and sleep_until is null`;
  const first = sql`order by lane, priority, turn, no limit 1`;
  return rowsOf<Lane>(
    orm,
    sql`with recursive head as (
          (${heads} ${first})
          union all
          select next.* from head, lateral (${heads} and lane > head.lane ${first}) as next)
        select head.lane as name, head.priority,
          coalesce(pace.paused_until > ${now}, false) as paused, pace.problem is not null as broken
        from head left join slack_lanes as pace on pace.name = head.lane
        union all
        -- A kill notice on its way to Slack still holds the other channels back.
        select lane, priority, true, false from slack_messages
        where sleep_until > ${now} and lease is not null and priority = ${PRIORITY.kill}`,
  );
}

export async function pauseLane(orm: Orm, name: string, until: number): Promise<void> {
  await orm
    .insert(slackLanes)
    .values({ name, pausedUntil: until })
    .onConflictDoUpdate({
      target: slackLanes.name,
      set: { pausedUntil: sql`greatest(${slackLanes.pausedUntil}, ${until})` },
    });
}

/** Records what is wrong with a paused lane, or with null that nothing is. True when that is news. */
export async function setProblem(orm: Orm, name: string, problem: string | null): Promise<boolean> {
  const changed = await orm
    .update(slackLanes)
    .set({ problem })
    .where(and(eq(slackLanes.name, name), sql`${slackLanes.problem} is distinct from ${problem}`))
    .returning({ name: slackLanes.name });
  return changed.length > 0;
}
