import type { App, BlockButtonAction } from "@slack/bolt";
import type { SlackContext } from "./context.ts";

/** Never throws: what a person asked for counts even if the socket closed before it could be acknowledged. */
export async function acknowledged(ctx: SlackContext, sending: Promise<void> | undefined): Promise<void> {
  await sending?.catch((error) => ctx.report(error, "acknowledge an interaction"));
}

/** Handles a button, without waiting for its acknowledgement to be sent. */
export function onClick(
  app: App,
  ctx: SlackContext,
  actionId: string | RegExp,
  handle: (click: BlockButtonAction, value?: string) => Promise<void>,
): void {
  app.action<BlockButtonAction>(actionId, async ({ ack, body, action }) => {
    await Promise.all([acknowledged(ctx, ack()), handle(body, action.value)]);
  });
}
