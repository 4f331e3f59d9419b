import { isDirect } from "../workspace/directory.ts";
import { postMessage, replaceMessage } from "../workspace/posting.ts";
import type { Channel, Message } from "../workspace/types.ts";
import { wireMessage } from "../workspace/wire.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Args, type Method, required, TIER_3, TIER_4 } from "./arguments.ts";
import { channelById, visible } from "./conversations.ts";
import { SlackError } from "./slack-error.ts";

const POSTS_PER_MINUTE = 300;
const scopes = ["chat:write"];

function writableChannel({ directory, settings }: Workspace, args: Args): Channel {
  const reference = required(args, "channel");
  const channel = visible(
    directory.people.get(reference)?.deleted ? undefined : directory.findChannel(reference),
  );
  if (channel.archived) throw new SlackError("is_archived");
  if (channel.botIsMember === false && !settings.scopes.includes("chat:write.public")) {
    throw new SlackError("not_in_channel");
  }
  if (channel.readOnly) throw new SlackError("restricted_action");
  if (isDirect(channel) && !settings.messagesTab) throw new SlackError("messages_tab_disabled");
  return channel;
}

function storedMessage(workspace: Workspace, args: Args, field: string): Message {
  const message = workspace.messages.find(channelById(workspace, args).id, required(args, field));
  if (!message) throw new SlackError("message_not_found");
  return message;
}

export const chatMethods: Record<string, Method> = {
  "chat.postMessage": {
    scopes,
    perMinute: POSTS_PER_MINUTE,
    run(workspace, args) {
      const message = postMessage(workspace, { channel: writableChannel(workspace, args).id }, args);
      return { channel: message.channel, ts: message.ts, message: wireMessage(message) };
    },
  },
  "chat.update": {
    scopes,
    perMinute: TIER_3,
    run(workspace, args) {
      const current = storedMessage(workspace, args, "ts");
      if (channelById(workspace, args).archived) throw new SlackError("is_inactive");
      const message = replaceMessage(workspace, current, args);
      return { channel: message.channel, ts: message.ts, text: message.text, message: wireMessage(message) };
    },
  },
  "chat.delete": {
    scopes,
    perMinute: TIER_3,
    run(workspace, args) {
      const message = storedMessage(workspace, args, "ts");
      workspace.messages.remove(message);
      return { channel: message.channel, ts: message.ts };
    },
  },
  "chat.postEphemeral": {
    scopes,
    perMinute: TIER_4,
    run(workspace, args) {
      const channel = writableChannel(workspace, args);
      const user = required(args, "user");
      if (!workspace.directory.membersOf(channel).includes(user)) throw new SlackError("user_not_in_channel");
      return { message_ts: postMessage(workspace, { channel: channel.id, visibleTo: user }, args).ts };
    },
  },
  "chat.getPermalink": {
    run(workspace, args) {
      const { channel, ts } = storedMessage(workspace, args, "message_ts");
      return { channel, permalink: `${workspace.url}/archives/${channel}/p${ts.replace(".", "")}` };
    },
  },
};
