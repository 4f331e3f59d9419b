import { issueResponseUrl, reply } from "../api/response-url.ts";
import { failed } from "../delivery/envelope.ts";
import { BARE, readBare } from "../reading/mrkdwn.ts";
import { readerOf, textOf } from "../reading/text.ts";
import type { Ack, Delivery } from "../types.ts";
import { APP, TEAM } from "../workspace/defaults.ts";
import { directChannelId, handleOf, teamOf } from "../workspace/directory.ts";
import { enterpriseOf } from "../workspace/wire.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Actor, applyAck, issueTrigger, VERIFICATION_TOKEN } from "./actor.ts";

function escapeWord(workspace: Workspace, word: string): string {
  const { live } = readBare(word, readerOf(workspace));
  const name = word.slice(1).toLowerCase();
  switch (live?.kind) {
    case "user":
      return `<@${live.target}|${name}>`;
    case "channel":
      return `<#${live.target}|${name}>`;
    case "group":
      return `<!subteam^${live.target}|@${name}>`;
    case "broadcast":
      return `<!${live.target}>`;
    case "link":
      return `<${live.target}>`;
    default:
      return word;
  }
}

/** What the manifest's `should_escape` does to typed text. A mention that is already in Slack's form passes as it is. */
function escapeText(workspace: Workspace, text: string): string {
  const escapePiece = (piece: string): string =>
    piece
      .replaceAll("&", "&amp;")
      .replaceAll("<", "&lt;")
      .replaceAll(">", "&gt;")
      .split(BARE)
      .map((word, index) => (index % 2 === 1 ? escapeWord(workspace, word) : word))
      .join("");
  return text
    .split(/(<(?:[@#][A-Z]|https?:|mailto:)[^<>]*>)/)
    .map((piece, index) => (index % 2 === 1 ? piece : escapePiece(piece)))
    .join("");
}

function isExternal({ workspace, person }: Actor): boolean {
  const { enterpriseId } = workspace.settings;
  return teamOf(person) !== TEAM.id && !(enterpriseId && enterpriseOf(workspace, person) === enterpriseId);
}

export async function command(
  actor: Actor,
  typed: string,
  options: Delivery & { channel?: string } = {},
): Promise<Ack> {
  const { workspace, courier, person } = actor;
  const { settings, directory } = workspace;
  const line = typed.trim();
  const named = /^\/\S*/.exec(line)?.[0];
  const name = named?.toLowerCase() ?? settings.commands[0] ?? "";
  if (!settings.commands.includes(name)) {
    return {
      ...failed("not_allowed"),
      text: `${name} is not a valid command. Try ${settings.commands.join(", ")}.`,
    };
  }
  if (isExternal(actor)) {
    return { ...failed("not_allowed"), text: `People from other organisations cannot use ${name}.` };
  }

  const text = line.slice(named?.length ?? 0).trim();
  const [firstChannel = directChannelId(person.id)] = directory.channels.keys();
  const channel = directory.channel(options.channel ?? firstChannel);
  const target = { user: person.id, channel: channel.id };
  const payload = {
    token: VERIFICATION_TOKEN,
    command: name,
    text: escapeText(workspace, text),
    user_id: person.id,
    user_name: handleOf(person),
    team_id: TEAM.id,
    team_domain: TEAM.domain,
    channel_id: channel.id,
    channel_name: channel.name,
    api_app_id: APP.id,
    is_enterprise_install: "false",
    enterprise_id: settings.enterpriseId,
    response_url: issueResponseUrl(workspace, target),
    trigger_id: issueTrigger(actor),
  };
  const ack = await courier.deliver({ type: "slash_commands", payload }, options);
  if (!ack.body.text && !ack.body.blocks) return ack;
  return applyAck(actor, ack, () => ({ text: textOf(workspace, reply(workspace, target, ack.body)) }));
}
