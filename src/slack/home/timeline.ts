import type { App } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { describeEntry } from "../../audit/describe.ts";
import type { Entry } from "../../audit/entry.ts";
import { listEntries } from "../../audit/queries.ts";
import { Refusal } from "../../errors.ts";
import type { RunRef } from "../../runs/run.ts";
import { onClick } from "../acknowledge.ts";
import type { SlackContext } from "../context.ts";
import { authorize } from "../on-call/access.ts";
import { answerOf, SHOWING, sentenceOf } from "../on-call/answer.ts";
import { decodeOrder } from "../on-call/buttons.ts";
import { tellPrivately } from "../reply.ts";
import { context, dateLeaf, leaf, line, plain, richText } from "../text.ts";

/** Its value is the run, as `encodeOrder` writes it. */
export const TIMELINE = "timeline";

const MOST_ENTRIES = 60;
const LONGEST_LINE = 700;

export function registerTimeline(app: App, ctx: SlackContext): void {
  onClick(app, ctx, TIMELINE, async (body, value) => {
    const refusal = await answerOf(ctx, SHOWING, async () => {
      const { target: runId, agent } = decodeOrder(value);
      if (runId === undefined || agent === undefined)
        throw new Refusal("invalid", "That button names no run.");
      await authorize(ctx, body.user.id, {
        attempted: "timeline",
        doing: "read a run's timeline",
        ownerOf: agent,
      });
      const latest = await listEntries(ctx.core.db.orm, {
        runId,
        agent,
        limit: MOST_ENTRIES + 1,
        newestFirst: true,
      });
      await ctx.client.views
        .open({ trigger_id: body.trigger_id, view: drawTimeline({ agent, runId }, latest) })
        .catch((error) => {
          ctx.report(error, "open a timeline");
          throw new Refusal("conflict", "Slack did not open the timeline. Try again.");
        });
    });
    if (refusal) await tellPrivately(ctx, body, sentenceOf(refusal));
  });
}

/** `latest` is newest first; the timeline reads from the top down. */
export function drawTimeline(run: RunRef, latest: readonly Entry[]): ModalView {
  const rows = latest
    .slice(0, MOST_ENTRIES)
    .reverse()
    .map((entry) => {
      const when = dateLeaf(Date.parse(entry.at), "{date_short_pretty} {time_secs}");
      return richText(
        line({ ...when, style: { bold: true } }, "\n", leaf(describeEntry(entry), undefined, LONGEST_LINE)),
      );
    });
  const note =
    latest.length > MOST_ENTRIES
      ? `These are the latest ${MOST_ENTRIES} entries; countersign audit show has all.`
      : undefined;
  return {
    type: "modal",
    title: plain("Run timeline"),
    close: plain("Close"),
    blocks: [
      richText(line(leaf(run.runId, { bold: true }), ` of ${run.agent}`)),
      ...(note ? [context(plain(note))] : []),
      { type: "divider" },
      ...(rows.length > 0 ? rows : [context(plain("The log holds nothing for this run."))]),
    ],
  };
}
