import type { ViewResponseAction } from "@slack/bolt";
import { within } from "../../service/within.ts";
import { acknowledged } from "../acknowledge.ts";
import type { SlackContext } from "../context.ts";
import { noticeView, type Origin, tellPrivately } from "../reply.ts";
import { cut, visible } from "../text.ts";

/** Slack gives a submission three seconds to be answered. */
const PATIENCE_MS = 2000;

/** `done` closes the form; `errors` keep it open, by block id; `refused` replaces it with the reason. */
export type Outcome = { done: string } | { errors: Record<string, string> } | { refused: string };

type Ack = (response?: ViewResponseAction) => Promise<void>;

/** Answers a form in time even when the work is slow, and then shows how that ended. */
export async function answerForm(
  ctx: SlackContext,
  origin: Origin,
  ack: Ack,
  work: Promise<Outcome>,
): Promise<void> {
  const early = (await within(PATIENCE_MS, work))?.value;
  if (early) return acknowledged(ctx, ack(response(early)));

  // The work goes on whether or not Slack hears this, so its outcome must still be told.
  await acknowledged(
    ctx,
    ack({
      response_action: "update",
      view: noticeView("Still checking. The answer will appear here."),
    }),
  );
  const text = inWords(await work);
  try {
    await ctx.client.views.update({ view_id: origin.view?.id ?? "", view: noticeView(text) });
  } catch {
    await tellPrivately(ctx, { user: origin.user }, text);
  }
}

function response(outcome: Outcome): ViewResponseAction | undefined {
  if ("done" in outcome) return undefined;
  if ("refused" in outcome)
    return { response_action: "update", view: noticeView(outcome.refused, "Not counted") };
  const errors = Object.entries(outcome.errors).map(([block, text]) => [block, cut(visible(text), 500)]);
  return { response_action: "errors", errors: Object.fromEntries(errors) };
}

function inWords(outcome: Outcome): string {
  if ("done" in outcome) return outcome.done;
  return "refused" in outcome ? outcome.refused : `Not counted: ${Object.values(outcome.errors).join(" ")}`;
}
