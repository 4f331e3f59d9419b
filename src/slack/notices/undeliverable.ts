import type { Policy } from "../../policy/types.ts";
import { isPerson } from "../outbox/message.ts";
import type { Notice } from "../outbox/notices.ts";
import { escaped } from "../text.ts";

const INVITE = "type `/invite @Countersign` there";
const MOVE = "name another channel in the policy and reload it";

function causeAndFix(code: string): [string, string] {
  if (code === "not_in_channel") return ["the app is not in that channel", INVITE];
  if (code === "is_archived") return ["the channel is archived", `unarchive it and ${INVITE}, or ${MOVE}`];
  if (code === "channel_not_found") {
    return ["the app can see no such channel", `if it is private, ${INVITE}; otherwise ${MOVE}`];
  }
  if (code.startsWith("restricted_action")) {
    return ["posting there is restricted", `let the app post in the channel's settings, or ${MOVE}`];
  }
  if (code === "missing_scope") {
    return ["the app lacks a permission", "update the app from its manifest and reinstall it"];
  }
  return ["Slack refuses them", "run `countersign doctor`"];
}

/** Tells on-call that a channel takes no messages: in their own channel, or one by one if that is the one. */
export function undeliverableAlerts(policy: Policy, channel: string, code: string, now: number): Notice[] {
  const { onCall } = policy;
  if (!onCall || isPerson(channel)) return [];
  const [cause, fix] = causeAndFix(code);
  const name = channel.startsWith("#") ? escaped(channel) : `<#${channel}> (${channel})`;
  const reviews = [...policy.reviews.values()].filter((review) => review.channel === channel);
  const what = reviews.length > 0 ? "Approval cards" : "Notices";
  const text = [
    `:warning: *${what} cannot be delivered to ${name}*: ${cause} (\`${code}\`).`,
    `*Fix:* ${fix}. What is waiting is then posted by itself.`,
    ...(reviews.length > 0
      ? ["Until then, reviewers can answer in App Home. Unanswered requests expire."]
      : []),
  ].join("\n");
  const recipients = onCall.channel === channel ? onCall.users : [onCall.channel];
  return recipients.map((to) => ({
    key: `undeliverable:${channel}:${code}:${now}:${to}`,
    channel: to,
    text,
  }));
}
