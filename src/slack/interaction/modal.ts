import type { ModalView } from "@slack/types";
import { within } from "../../service/within.ts";
import type { SlackContext } from "../context.ts";
import { classify } from "../failure.ts";
import { explain, modalMethod, noticeView, type Origin, tellPrivately } from "./reply.ts";

/** A click's trigger lives three seconds, of which the trips to and from Slack need their share. */
const PATIENCE_MS = 800;

/**
 * Opens the view that `build` makes, or tells the person why it threw. The modal never waits for a slow
 * look-up: it opens with a placeholder, and is filled in afterwards.
 */
export async function openModal(
  ctx: SlackContext,
  click: Origin,
  build: () => Promise<ModalView>,
): Promise<void> {
  const built = build().catch((error) => explain(ctx, error, "open this"));
  const early = (await within(PATIENCE_MS, built))?.value;
  if (typeof early === "string") return tellPrivately(ctx, click, early);
  try {
    const trigger_id = click.trigger_id ?? "";
    const opened = await ctx.client.views[modalMethod(click)]({
      trigger_id,
      view: early ?? noticeView("Loading…"),
    });
    if (early) return;
    const late = await built;
    const view = typeof late === "string" ? noticeView(late) : late;
    await ctx.client.views.update({ view_id: opened.view?.id ?? "", view });
  } catch (error) {
    ctx.report(error, "open a modal");
    const retry = `Slack could not open the form (${classify(error).code}). Please press the button again.`;
    const late = await built;
    await tellPrivately(ctx, { ...click, trigger_id: undefined }, typeof late === "string" ? late : retry);
  }
}
