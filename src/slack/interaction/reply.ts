import type { ModalView } from "@slack/types";
import { Refusal } from "../../errors.ts";
import type { SlackContext } from "../context.ts";
import { type Drawing, plain, section } from "../text.ts";

const RESPONSE_TIMEOUT_MS = 5000;
const NOTIFICATION = "Countersign has an answer for you.";

/** Bolt's `body` of a click, a submission or a slash command. */
export interface Origin {
  user?: { id: string };
  user_id?: string;
  channel?: { id: string };
  channel_id?: string;
  response_url?: string;
  trigger_id?: string;
  type?: string;
  view?: { id: string; type: string };
}

/** A modal that only says something. */
export function noticeView(text: string, title = "Countersign"): ModalView {
  return { type: "modal", title: plain(title, 24), close: plain("Close"), blocks: [section(plain(text))] };
}

/** A click inside a modal stacks the next on top of it. Opening one would replace it. */
export function modalMethod({ type, view }: Origin): "push" | "open" {
  return type === "block_actions" && view?.type === "modal" ? "push" : "open";
}

/** What to tell a person whose action threw. Anything but a refusal is reported too. */
export function explain(ctx: SlackContext, error: unknown, doing: string): string {
  if (error instanceof Refusal) return error.message;
  ctx.report(error, doing);
  return `Countersign could not ${doing} just now, and cannot tell whether it counted. Please try again.`;
}

/**
 * Shows an answer to the one person who acted: under the message or command, or in a modal over Home or
 * another modal, and failing those in a direct message. Never throws.
 */
export async function tellPrivately(
  ctx: SlackContext,
  origin: Origin,
  answer: string | Drawing,
): Promise<void> {
  const message =
    typeof answer === "string" ? { text: NOTIFICATION, blocks: [section(plain(answer))] } : answer;
  for (const attempt of waysToTell(ctx, origin, message)) {
    try {
      await attempt();
      return;
    } catch (error) {
      ctx.report(error, "answer a person in private");
    }
  }
}

/** Shows how a slow submission ended in its modal, or in a direct message if the person has closed that. */
export async function tellInModal(
  ctx: SlackContext,
  { user, view }: Origin,
  text: string,
  title?: string,
): Promise<void> {
  await ctx.client.views
    .update({ view_id: view?.id ?? "", view: noticeView(text, title) })
    .catch(() => tellPrivately(ctx, { user }, text));
}

function waysToTell({ client }: SlackContext, origin: Origin, message: Drawing): (() => Promise<unknown>)[] {
  const { response_url, trigger_id, view } = origin;
  const user = origin.user?.id ?? origin.user_id;
  const channel = origin.channel?.id ?? origin.channel_id;
  const ways: (() => Promise<unknown>)[] = [];
  if (response_url) ways.push(() => respond(response_url, message));
  if (user && channel) ways.push(() => client.chat.postEphemeral({ channel, user, ...message }));
  if (view && trigger_id) {
    const notice = { ...noticeView(message.text), blocks: message.blocks };
    ways.push(() => client.views[modalMethod(origin)]({ trigger_id, view: notice }));
  }
  if (user) {
    const quiet = { unfurl_links: false, unfurl_media: false };
    ways.push(() => client.chat.postMessage({ channel: user, ...message, ...quiet }));
  }
  return ways;
}

/** Bolt's own `respond` has no timeout. */
async function respond(url: string, message: Drawing): Promise<void> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    // Without `replace_original: false`, the answer would overwrite the card for everyone.
    body: JSON.stringify({ ...message, response_type: "ephemeral", replace_original: false }),
    signal: AbortSignal.timeout(RESPONSE_TIMEOUT_MS),
  });
  await response.body?.cancel();
  if (!response.ok) throw Object.assign(new Error("response_url refused"), { statusCode: response.status });
}
