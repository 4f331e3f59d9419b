import type { App } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { describeEntry } from "../../audit/describe.ts";
import type { Entry } from "../../audit/entry.ts";
import { listEntries } from "../../audit/queries.ts";
import { Refusal } from "../../errors.ts";
import type { RunRef } from "../../runs/run.ts";
import { ACTIONS } from "../actions.ts";
import type { SlackContext } from "../context.ts";
import { onClick } from "../interaction/acknowledge.ts";
import { openModal } from "../interaction/modal.ts";
import { authorize } from "../on-call/access.ts";
import { decodeOrder } from "../on-call/order.ts";
import { context, dateLeaf, leaf, line, plain, richText } from "../text.ts";

const MOST_ENTRIES = 60;
const LONGEST_LINE = 700;

export function registerTimeline(app: App, ctx: SlackContext): void {
  onClick(app, ctx, ACTIONS.timeline, (click, value) =>
    openModal(ctx, click, async () => {
      const { target: runId, agent } = decodeOrder(value);
      if (runId === undefined || agent === undefined)
        throw new Refusal("invalid", "That button names no run.");
      const attempt = { attempted: "timeline", doing: "read a run's timeline", ownerOf: agent };
      await authorize(ctx, click.user.id, attempt);
      const query = { runId, agent, limit: MOST_ENTRIES + 1, newestFirst: true };
      return drawTimeline({ agent, runId }, await listEntries(ctx.core.db.orm, query));
    }),
  );
}

/** `latest` is newest first; the timeline reads from the top down. */
function drawTimeline(run: RunRef, latest: readonly Entry[]): ModalView {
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
