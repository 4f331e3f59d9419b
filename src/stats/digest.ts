import { eq } from "drizzle-orm";
import { briefly } from "../db/transaction.ts";
import type { Policy } from "../policy/types.ts";
import type { Core } from "../service/core.ts";
import { type Loop, startLoop } from "../service/loop.ts";
import { enqueueNotice } from "../slack/outbox/notices.ts";
import { type Drawing, plain, plural, section } from "../slack/text.ts";
import { drawTuning } from "./blocks.ts";
import type { Report } from "./report.ts";
import { digests } from "./schema.ts";
import { DAY_MS } from "./since.ts";
import { gatherReport } from "./stats.ts";
import { count } from "./wording.ts";

const CHECK_EVERY_MS = 60_000;
const HOUR_MS = DAY_MS / 24;
const WEEK_HOURS = 7 * 24;

/** A service that was down at the hour still sends the digest this much later, and after that skips it. */
const LATE_HOURS = 48;

export function startDigest(core: Core): Loop {
  return startLoop("digest", CHECK_EVERY_MS, core.log, () => runOnce(core));
}

/** Hands this week's digest to the outbox if it is due and no replica has done so. */
export async function runOnce(core: Core): Promise<{ sent: boolean }> {
  const { digest, timeZone } = core.policy();
  const day = digest && dueDay(digest, timeZone, core.now());
  if (!digest || !day) return { sent: false };
  const [done] = await core.db.orm.select().from(digests).where(eq(digests.day, day));
  if (done) return { sent: false };

  const report = await gatherReport(core, core.now() - 7 * DAY_MS);
  return briefly(core.db.orm, async (tx) => {
    const [won] = await tx.insert(digests).values({ day }).onConflictDoNothing().returning();
    if (!won || report.tools.length === 0) return { sent: false };
    await enqueueNotice(
      tx,
      { key: `digest:${day}`, channel: digest.channel, ...drawDigest(report) },
      core.now(),
    );
    return { sent: true };
  });
}

/** The local date of the digest that is due, if one is. */
export function dueDay(
  digest: NonNullable<Policy["digest"]>,
  timeZone: string,
  now: number,
): string | undefined {
  // The wall clock of the zone, read as if it were UTC, so that a change of clocks moves no date.
  const wall = new Date(`${new Date(now).toLocaleString("sv-SE", { timeZone }).replace(" ", "T")}Z`);
  const hours = (wall.getUTCDay() - digest.weekday) * 24 + wall.getUTCHours() - digest.hour;
  const hoursLate = (hours + WEEK_HOURS) % WEEK_HOURS;
  return hoursLate < LATE_HOURS
    ? new Date(wall.getTime() - hoursLate * HOUR_MS).toISOString().slice(0, 10)
    : undefined;
}

function drawDigest(report: Report): Drawing {
  const total = (figure: "calls" | "allowed" | "denied" | "asked"): number =>
    report.tools.reduce((sum, tool) => sum + tool[figure], 0);
  const volume =
    `${plural(total("calls"), "tool call")} since ${report.since.slice(0, 10)}: ${count(total("allowed"))} allowed and ` +
    `${count(total("denied"))} denied by the policy, ${count(total("asked"))} sent to reviewers.`;
  const title = "Countersign's week";
  return {
    text: `${title}. ${volume}`,
    blocks: [{ type: "header", text: plain(title) }, section(plain(volume)), ...drawTuning(report)],
  };
}
