import type { Fields } from "../json.ts";
import { APP } from "../workspace/defaults.ts";
import { directChannelId, isDirect } from "../workspace/directory.ts";
import { isTopLevel } from "../workspace/messages.ts";
import type { Channel, Message } from "../workspace/types.ts";
import { wireChannel, wireMessage } from "../workspace/wire.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Args, flag, type Method, required, requireScope, TIER_2, TIER_3, TIER_4 } from "./arguments.ts";
import { pageOf } from "./paging.ts";
import { SlackError } from "./slack-error.ts";

const isHidden = (channel: Channel): boolean => !!channel.private && channel.botIsMember === false;

/** A private channel does not exist for a bot that is not in it. */
export function visible(channel: Channel | undefined): Channel {
  if (!channel || isHidden(channel)) throw new SlackError("channel_not_found");
  return channel;
}

export function channelById(workspace: Workspace, args: Args): Channel {
  return visible(workspace.directory.channelById(required(args, "channel")));
}

function readable(workspace: Workspace, args: Args, access: "read" | "history"): Channel {
  const channel = channelById(workspace, args);
  const family = channel.private ? "groups" : "channels";
  requireScope(workspace, `${isDirect(channel) ? "im" : family}:${access}`);
  if (access === "history" && channel.botIsMember === false) throw new SlackError("not_in_channel");
  return channel;
}

function messagePage(workspace: Workspace, args: Args, messages: Message[]): Fields {
  const oldest = Number(args.oldest || 0);
  const latest = Number(args.latest || Infinity);
  if (Number.isNaN(oldest)) throw new SlackError("invalid_ts_oldest");
  if (Number.isNaN(latest)) throw new SlackError("invalid_ts_latest");
  const inclusive = flag(args.inclusive);
  const inRange = messages.filter(({ ts }) => {
    const at = Number(ts);
    return inclusive ? at >= oldest && at <= latest : at > oldest && at < latest;
  });
  const { items, ...paging } = pageOf(workspace, args, inRange, ({ ts }) => ts);
  return { messages: items.map((item) => wireMessage(item, !!flag(args.include_all_metadata))), ...paging };
}

export const conversationMethods: Record<string, Method> = {
  "conversations.info": {
    perMinute: TIER_3,
    run: (workspace, args) => ({ channel: wireChannel(readable(workspace, args, "read")) }),
  },
  "conversations.list": {
    perMinute: TIER_2,
    run(workspace, args) {
      const types = String(args.types ?? "public_channel").split(/\s*,\s*/);
      if (types.includes("public_channel")) requireScope(workspace, "channels:read");
      if (types.includes("private_channel")) requireScope(workspace, "groups:read");
      const listed = [...workspace.directory.channels.values()].filter(
        (channel) =>
          !isHidden(channel) && types.includes(channel.private ? "private_channel" : "public_channel"),
      );
      const { items, response_metadata } = pageOf(workspace, args, listed, ({ id }) => id);
      return { channels: items.map(wireChannel), response_metadata };
    },
  },
  "conversations.members": {
    perMinute: TIER_4,
    run(workspace, args) {
      const channel = readable(workspace, args, "read");
      const members = [...workspace.directory.membersOf(channel)];
      if (channel.botIsMember !== false) members.push(APP.userId);
      const { items, response_metadata } = pageOf(workspace, args, members, (id) => id);
      return { members: items, response_metadata };
    },
  },
  "conversations.history": {
    perMinute: TIER_3,
    run(workspace, args) {
      const messages = workspace.messages.inChannel(readable(workspace, args, "history").id);
      return messagePage(workspace, args, messages.filter(isTopLevel).reverse());
    },
  },
  "conversations.open": {
    scopes: ["im:write"],
    perMinute: TIER_3,
    run(workspace, args) {
      const person = workspace.directory.people.get(required(args, "users"));
      if (!person) throw new SlackError("user_not_found");
      if (person.deleted) throw new SlackError("user_disabled");
      return { channel: { id: directChannelId(person.id) } };
    },
  },
};
