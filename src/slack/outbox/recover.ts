import { getCall } from "../../approvals/queries.ts";
import { briefly } from "../../db/transaction.ts";
import { isLive } from "../card/card.ts";
import type { SlackContext } from "../context.ts";
import { classify, type Failure, isFromSlack } from "../failure.ts";
import { undeliverableAlerts } from "../notices/undeliverable.ts";
import { pauseLane, setProblem } from "./lanes.ts";
import { type Changes, distrust, doubted, release, settled } from "./leases.ts";
import { destination, type Message, PRIORITY, type Subject, subjectOf } from "./message.ts";
import { enqueueNotice } from "./notices.ts";

/** How often a channel that needs fixing is tried again. */
export const BROKEN_RETRY_MS = 5000;
const LONGEST_PAUSE_MS = 4000;
const LONGEST_SLEEP_MS = 600_000;
/** After this many failures in a row a message lets those behind it pass, in case the fault is its own. */
const PATIENCE = 3;
const APP_PROBLEM = /^(invalid_auth|not_authed|token_(revoked|expired)|account_inactive)$/;

/** Decides when a message whose delivery threw is tried again. `sent`: the write itself was attempted. */
export async function recover(
  ctx: SlackContext,
  message: Message,
  error: unknown,
  sent: boolean,
): Promise<void> {
  const { orm } = ctx.core.db;
  const now = ctx.core.now();
  const failure = classify(error);
  const failures = message.failures + 1;
  const inDoubt = sent && failure.kind === "unknown";
  ctx.report(error, message.ts === null ? "post a message" : "update a message");

  let changes: Changes = { failures };
  // A message that cannot be drawn is no reason to pause its lane.
  switch (sent || isFromSlack(error) ? failure.kind : "payload") {
    case "rate_limited":
      await pauseLane(orm, message.lane, now + (failure.retryAfterMs ?? 1000));
      changes = {};
      break;
    case "transient":
    case "unknown": {
      const pause = Math.min(125 * 2 ** failures, LONGEST_PAUSE_MS);
      await pauseLane(orm, message.lane, now + pause);
      if (inDoubt) changes = { ...changes, ...doubted(now) };
      if (failures % PATIENCE === 0) changes = { ...changes, sleepUntil: now + 2 * pause };
      break;
    }
    case "gone":
      changes = (failure.code === "message_not_found" && (await repost(ctx, message))) || settled(message);
      break;
    case "payload":
      changes = setAside(failures, now);
      break;
    case "needs_fix":
      changes = await awaitFix(ctx, message, failure);
  }
  if (!(await release(orm, message, changes)) && inDoubt) await distrust(orm, message, now);
}

/** Deleting a card does not answer its request. */
async function repost({ core }: SlackContext, message: Message): Promise<Changes | undefined> {
  const subject = subjectOf(message);
  if (subject.kind !== "card") return undefined;
  const call = await getCall(core.db.orm, subject.id);
  const lane = destination(core.policy(), subject);
  if (!call || !isLive(call, subject) || lane === undefined) return undefined;
  return {
    lane,
    priority: PRIORITY.card,
    channel: null,
    ts: null,
    drawn: null,
    lostSince: null,
    failures: 0,
  };
}

function setAside(failures: number, now: number): Changes {
  return { failures, sleepUntil: now + Math.min(BROKEN_RETRY_MS * 2 ** (failures - 1), LONGEST_SLEEP_MS) };
}

async function awaitFix({ core }: SlackContext, message: Message, { code }: Failure): Promise<Changes> {
  const now = core.now();
  const policy = core.policy();
  const subject = subjectOf(message);
  if (APP_PROBLEM.test(code)) {
    // On-call cannot be reached either. The log and the metrics tell of it.
    await pauseLane(core.db.orm, message.lane, now + BROKEN_RETRY_MS);
    return {};
  }
  // One archived channel or locked thread must not hold up the rest of its lane.
  if (message.ts !== null || subject.kind === "nudge") return setAside(message.failures + 1, now);
  if (subject.kind === "budget") {
    const forOnCall: Subject = { ...subject, ownerFailed: true };
    const lane = destination(policy, forOnCall);
    if (lane !== undefined && lane !== message.lane) return { lane, subject: JSON.stringify(forOnCall) };
  }
  await briefly(core.db.orm, async (tx) => {
    await pauseLane(tx, message.lane, now + BROKEN_RETRY_MS);
    if (!(await setProblem(tx, message.lane, code))) return;
    core.log.error({ channel: message.lane, code }, "Slack messages cannot be delivered until this is fixed");
    for (const alert of undeliverableAlerts(policy, message.lane, code, now))
      await enqueueNotice(tx, alert, now);
  });
  return {};
}
