import type { ViewResponseAction } from "@slack/bolt";
import type { SlackContext } from "../context.ts";
import { acknowledged, inTime } from "../interaction/acknowledge.ts";
import { noticeView, type Origin, tellInModal } from "../interaction/reply.ts";
import { cut, visible } from "../text.ts";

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
  const early = await inTime(work);
  if (early !== "late") return acknowledged(ctx, ack(response(early)));

  // The work goes on whether or not Slack hears this, so its outcome must still be told.
  await acknowledged(
    ctx,
    ack({
      response_action: "update",
      view: noticeView("Still checking. The answer will appear here."),
    }),
  );
  await tellInModal(ctx, origin, inWords(await work));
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
