import { sql } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import { slackMessages } from "../schema.ts";

/** How long the oldest message that Slack has yet to show has waited, in milliseconds; 0 when none waits. */
export async function outboxLag(orm: Orm, now: number): Promise<number> {
  const [oldest] = await orm
    .select({ since: slackMessages.dirtySince })
    .from(slackMessages)
    .where(sql`dirty`)
    .orderBy(slackMessages.dirtySince)
    .limit(1);
  return oldest ? Math.max(0, now - oldest.since) : 0;
}
