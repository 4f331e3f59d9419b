import { postMessage, replaceMessage } from "../workspace/posting.ts";
import type { Message } from "../workspace/types.ts";
import type { ReplyTarget, Workspace } from "../workspace/workspace.ts";
import { type Args, flag } from "./arguments.ts";
import { SlackError } from "./slack-error.ts";

const LIMITS = { uses: 5, ttlMs: 30 * 60_000 };
export const URL_ERRORS = { unknown: "invalid_url", used: "used_url", expired: "expired_url" };

export function issueResponseUrl(workspace: Workspace, target: ReplyTarget): string {
  return `${workspace.url}/response/${workspace.responseUrls.issue(target)}`;
}

/** A new message in answer to a person: private unless it asks to be `in_channel`. */
export function reply(workspace: Workspace, { user, channel }: ReplyTarget, args: Args): Message {
  const place = args.response_type === "in_channel" ? { channel } : { channel, visibleTo: user };
  return postMessage(workspace, place, args);
}

export function respond(workspace: Workspace, ticket: string, args: Args): void {
  const target = workspace.responseUrls.redeem(ticket, LIMITS);
  if (typeof target === "string") throw new SlackError(URL_ERRORS[target]);
  const source = target.source && workspace.messages.get(target.source.ts);
  // After a click, replacing is the default even for an "ephemeral" answer, and everyone sees it.
  if (source && flag(args.replace_original) !== false) replaceMessage(workspace, source, args);
  else reply(workspace, target, args);
}
