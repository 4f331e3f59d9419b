import type { App, BlockButtonAction } from "@slack/bolt";
import { within } from "../../service/within.ts";
import type { SlackContext } from "../context.ts";

/** Slack allows 3 s, of which the way here and back takes some. */
const ACK_WITHIN_MS = 2000;

/** The result if it comes in time to go in the acknowledgement. Otherwise `work` carries on. */
export async function inTime<T>(work: Promise<T>): Promise<T | "late"> {
  const early = await within(ACK_WITHIN_MS, work);
  return early ? early.value : "late";
}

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
