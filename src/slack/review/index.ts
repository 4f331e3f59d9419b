import type { App, BlockButtonAction } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { ACTIONS, decodePage, decodeSeen, type Seen } from "../actions.ts";
import type { SlackContext } from "../context.ts";
import { onClick } from "../interaction/acknowledge.ts";
import { openModal } from "../interaction/modal.ts";
import { explain, noticeView, tellPrivately } from "../interaction/reply.ts";
import { adoptClicked } from "../outbox/copies.ts";
import { callToShow } from "./access.ts";
import { answer, submitEdit, submitRejection } from "./answers.ts";
import { detailsView } from "./details-view.ts";
import { editForm } from "./edit-form.ts";
import { FORMS } from "./form.ts";
import { rejectForm } from "./reject-form.ts";
import { answerForm } from "./submission.ts";

const UNREADABLE = "Countersign cannot tell which request this is about. Use the buttons on its card.";

/** Approve, Edit, Reject and Details, wherever their buttons are: on a card, in App Home or in a modal. */
export function registerReview(app: App, ctx: SlackContext): void {
  const { core } = ctx;

  function onReview(actionId: string, handle: (click: BlockButtonAction, seen: Seen) => Promise<void>): void {
    onClick(app, ctx, actionId, async (click, value) => {
      const seen = decodeSeen(value);
      if (!seen) return tellPrivately(ctx, click, UNREADABLE);
      await handle(click, seen);
      const { channel_id: channel, message_ts: ts, is_ephemeral } = click.container;
      if (channel && ts && !is_ephemeral)
        await adoptClicked(core.db.orm, seen.id, { channel, ts }, core.now());
    });
  }

  onReview(ACTIONS.approve, (click, seen) =>
    answer(ctx, click.user.id, seen, { type: "approve" }).catch((error) =>
      tellPrivately(ctx, click, explain(ctx, error, "record your approval")),
    ),
  );

  const forms = [
    { attempted: "edit", draw: editForm, submit: submitEdit },
    { attempted: "reject", draw: rejectForm, submit: submitRejection },
  ] as const;
  for (const { attempted, draw, submit } of forms) {
    onReview(ACTIONS[attempted], (click, seen) =>
      openModal(ctx, click, async () =>
        draw(core.policy(), await callToShow(ctx, click.user.id, { attempted, ...seen })),
      ),
    );
    app.view(FORMS[attempted], async ({ ack, body, view }) => {
      const seen = decodeSeen(view.private_metadata);
      const work = seen ? submit(ctx, body.user.id, seen, view.state.values) : { refused: UNREADABLE };
      await answerForm(ctx, body, (response) => (response ? ack(response) : ack()), Promise.resolve(work));
    });
  }

  const details = async (userId: string, id: string, page: number): Promise<ModalView> =>
    detailsView(core.policy(), await callToShow(ctx, userId, { attempted: "details", id }), page);

  onClick(app, ctx, ACTIONS.details, (click, id = "") =>
    openModal(ctx, click, () => details(click.user.id, id, 0)),
  );

  for (const actionId of [ACTIONS.previousPage, ACTIONS.nextPage]) {
    onClick(app, ctx, actionId, async (click, value) => {
      const { id = "", page = 0 } = decodePage(value) ?? {};
      const view = await details(click.user.id, id, page).catch((error) =>
        noticeView(explain(ctx, error, "turn the page")),
      );
      await ctx.client.views.update({ view_id: click.view?.id ?? "", view });
    });
  }
}
