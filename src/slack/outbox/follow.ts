import { sql } from "drizzle-orm";
import { type Orm, rowsOf } from "../../db/database.ts";
import { consume } from "../../events/consume.ts";
import type { Core } from "../../service/core.ts";
import { slackMessages } from "../schema.ts";
import { type NewMessage, PRIORITY } from "./message.ts";
import { plan, type Redraw } from "./plan.ts";

/** Turns the next entries of the log into outbox rows. Returns how many entries it took. */
export function followLog(core: Pick<Core, "db" | "policy" | "now">): Promise<number> {
  return consume(core.db.orm, "slack", async (tx, entries) => {
    const { posts, redraws } = plan(core.policy(), entries);
    if (posts.length > 0) {
      const queued = await withTurns(tx, posts);
      await tx.insert(slackMessages).values(queued).onConflictDoNothing();
    }
    if (redraws.length > 0) await markChanged(tx, redraws, core.now());
  });
}

/**
 * Runs take turns: a card joins the round after the one being served, or after its run's last waiting card.
 * So a run that asks a hundred times delays another by a card or two.
 */
async function withTurns(tx: Orm, posts: NewMessage[]): Promise<NewMessage[]> {
  const cards = posts.flatMap(({ lane, runNo }) => (runNo == null ? [] : [{ lane, run_no: runNo }]));
  const known = await rowsOf<{ lane: string; run_no: string; turn: string }>(
    tx,
    sql`select card.lane, card.run_no::text, greatest(0,
          (select turn from slack_messages
            where lane = card.lane and priority = ${PRIORITY.card} and dirty and sleep_until is null
            order by turn limit 1),
          (select turn from slack_messages
            where run_no = card.run_no and lane = card.lane and dirty and ts is null
            order by turn desc limit 1))::text as turn
        from (select distinct * from jsonb_to_recordset(${JSON.stringify(cards)}::text::jsonb)
          as given(lane text, run_no bigint)) as card`,
  );
  const last = new Map(known.map((row) => [`${row.run_no} ${row.lane}`, Number(row.turn)]));
  return posts.map((post) => {
    if (post.runNo == null) return post;
    const queue = `${post.runNo} ${post.lane}`;
    const turn = (last.get(queue) ?? 0) + 1;
    last.set(queue, turn);
    return { ...post, turn };
  });
}

async function markChanged(tx: Orm, redraws: Redraw[], now: number): Promise<void> {
  await tx.execute(sql`
    update slack_messages as message set
      version = version + 1,
      dirty = true,
      drawn = case when change.probe then null else drawn end,
      dirty_since = case when dirty then dirty_since else ${now} end,
      priority = case
        -- Its post may be under way or have landed unseen, with buttons that now have to go.
        when ts is null and (lease is not null or lost_since is not null) then message.priority
        when ts is null then case when change.ended then ${PRIORITY.later} else message.priority end
        when dirty then least(message.priority, change.priority)
        else change.priority end
    from jsonb_to_recordset(${JSON.stringify(redraws)}::text::jsonb)
      as change(topic text, priority int, ended boolean, probe boolean)
    where message.topic = change.topic
      and message.topic = any(array(
        select jsonb_array_elements_text(${JSON.stringify(redraws.map(({ topic }) => topic))}::text::jsonb)))`);
}
