import type { Block } from "../blocks/schema.ts";
import type { Fields } from "../json.ts";
import { type Control, controlsOf, stateOf } from "../reading/controls.ts";
import { APP, TEAM } from "./defaults.ts";
import { handleOf, isDirect, teamOf } from "./directory.ts";
import type { Channel, Message, Person, View } from "./types.ts";
import type { Entries } from "./views.ts";
import type { Workspace } from "./workspace.ts";

export function wireMessage(message: Message, withMetadata = true): Fields {
  const { type, ts, text, blocks, thread_ts, metadata } = message;
  return {
    type,
    ts,
    text,
    thread_ts,
    user: APP.userId,
    bot_id: APP.botId,
    app_id: APP.id,
    team: TEAM.id,
    blocks: blocks.length > 0 ? blocks : undefined,
    metadata: withMetadata ? metadata : undefined,
  };
}

export function wireState(blocks: Block[], entries: Entries): Fields {
  const stateful = controlsOf(blocks).filter(({ type }) => type !== "button" && type !== "overflow");
  const entryOf = (control: Control): [string, Fields] => [
    control.actionId,
    stateOf(control, entries.get(control.key) ?? control.initial),
  ];
  const values = stateful.map(({ blockId }) => [
    blockId,
    Object.fromEntries(stateful.filter((control) => control.blockId === blockId).map(entryOf)),
  ]);
  return { values: Object.fromEntries(values) };
}

export function wireView(workspace: Workspace, view: View): Fields {
  const { user: _user, ...sent } = view;
  return {
    ...sent,
    team_id: TEAM.id,
    app_id: APP.id,
    bot_id: APP.botId,
    app_installed_team_id: TEAM.id,
    state: wireState(view.blocks, workspace.views.entriesOf(view)),
  };
}

export function wireChannel(channel: Channel): Fields {
  return {
    id: channel.id,
    name: channel.name,
    is_im: isDirect(channel),
    is_channel: !isDirect(channel),
    is_member: channel.botIsMember !== false,
    is_private: !!channel.private,
    is_archived: !!channel.archived,
    is_shared: !!channel.shared,
    is_ext_shared: !!channel.shared,
  };
}

/** The Grid organisation that a person belongs to, if any. */
export function enterpriseOf({ settings }: Workspace, person: Person): string | undefined {
  return person.enterpriseId ?? (teamOf(person) === TEAM.id ? settings.enterpriseId : undefined);
}

export function wireUser(workspace: Workspace, person: Person): Fields {
  const enterpriseId = enterpriseOf(workspace, person);
  const email = workspace.settings.scopes.includes("users:read.email") ? person.email : undefined;
  return {
    id: person.id,
    team_id: teamOf(person),
    name: handleOf(person),
    real_name: person.name,
    deleted: !!person.deleted,
    is_bot: !!person.bot,
    is_restricted: !!person.guest,
    is_ultra_restricted: false,
    is_stranger: false,
    profile: { real_name: person.name, display_name: person.name, email },
    enterprise_user: enterpriseId && { id: person.id, enterprise_id: enterpriseId },
  };
}
