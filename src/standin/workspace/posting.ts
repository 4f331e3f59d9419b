import { type Args, flag } from "../api/arguments.ts";
import { SlackError } from "../api/slack-error.ts";
import { withIds } from "../blocks/ids.ts";
import { parseBlocks, parseMetadata } from "../blocks/validate.ts";
import { pingsOf } from "../reading/pings.ts";
import type { Message, Surface } from "./types.ts";
import type { Workspace } from "./workspace.ts";

const SPLIT_AT = 4000;
const CUT_AT = 40_000;
const UPDATE_TEXT_BYTES = 4000;

type Content = Pick<Message, "text" | "blocks" | "metadata">;
type Place = Pick<Message, "channel" | "visibleTo">;

function contentOf(args: Args): Content {
  const text = typeof args.text === "string" ? args.text : "";
  const blocks = args.blocks === undefined ? [] : withIds(parseBlocks(args.blocks));
  if (text === "" && blocks.length === 0) throw new SlackError("no_text");
  return args.metadata === undefined
    ? { text, blocks }
    : { text, blocks, metadata: parseMetadata(args.metadata) };
}

/** Only `parse: "none"` stops Slack from making names and addresses in the top-level text live. */
const isVerbatim = (args: Args): boolean => args.parse === "none" && !flag(args.link_names);

/** Notes the mentions and links that a surface brings, leaving out those of the version it replaces. */
export function recordPings(workspace: Workspace, surface: Surface, args: Args, previous?: Surface): void {
  const known = new Set(previous && pingsOf(workspace, previous, true).map((ping) => ping.target));
  const fresh = pingsOf(workspace, surface, isVerbatim(args)).filter((ping) => !known.has(ping.target));
  workspace.pings.push(...fresh);
}

/** Posts a message, however it arrived: by the Web API, a `response_url` or a command's ack. */
export function postMessage(workspace: Workspace, place: Place, args: Args): Message {
  const content = contentOf(args);
  const parent = workspace.messages.find(place.channel, String(args.thread_ts));
  const thread = parent && { thread_ts: parent.thread_ts ?? parent.ts };
  const add = (part: Content): Message => {
    const message = workspace.messages.add({ ...place, ...thread, ...part });
    if (flag(args.unfurl_links) === false && flag(args.unfurl_media) === false) {
      workspace.withoutUnfurls.add(message.ts);
    }
    recordPings(workspace, message, args);
    return message;
  };
  const characters = [...content.text].slice(0, CUT_AT);
  while (characters.length > SPLIT_AT) add({ text: characters.splice(0, SPLIT_AT).join(""), blocks: [] });
  return add({ ...content, text: characters.join("") });
}

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

function escapedBytes(text: string): number {
  const escaped = text.replace(/<[@#!h][^<>]*>|&(?:amp|lt|gt);|[&<>]/g, (found) => ESCAPES[found] ?? found);
  return Buffer.byteLength(escaped);
}

const hasRichText = ({ blocks }: Content): boolean => blocks.some((block) => block.type === "rich_text");

export function replaceMessage(workspace: Workspace, current: Message, args: Args): Message {
  const content = contentOf(args);
  if (escapedBytes(content.text) > UPDATE_TEXT_BYTES) throw new SlackError("msg_too_long");
  if (hasRichText(current) && !hasRichText(content)) throw new SlackError("block_mismatch");
  const message = workspace.messages.put({ ...current, ...content, edits: current.edits + 1 });
  recordPings(workspace, message, args, current);
  return message;
}
