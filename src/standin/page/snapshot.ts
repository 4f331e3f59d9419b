import type { Fields } from "../json.ts";
import { labelOf } from "../reading/controls.ts";
import { drawSurface } from "../reading/draw.ts";
import type { Reader } from "../reading/spans.ts";
import { readerOf } from "../reading/text.ts";
import { APP, TEAM } from "../workspace/defaults.ts";
import { directChannelId, teamOf } from "../workspace/directory.ts";
import { isTopLevel } from "../workspace/messages.ts";
import type { Message, Person, View } from "../workspace/types.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Where one browser tab is looking. */
interface Lookout {
  user?: string;
  channel?: string;
  thread?: string;
  /** How many of the channel's latest messages to draw. */
  limit: number;
  timeZone: string;
}

function roleOf(person: Person): string | undefined {
  if (person.deleted) return "deactivated";
  if (teamOf(person) !== TEAM.id) return "external";
  return person.guest ? "guest" : undefined;
}

function drawView(workspace: Workspace, view: View | undefined, reader: Reader): Fields | undefined {
  if (!view) return undefined;
  return {
    id: view.id,
    title: view.title && labelOf(view.title),
    submit: view.submit && labelOf(view.submit),
    close: view.close ? labelOf(view.close) : "Cancel",
    blocks: drawSurface(view, reader),
    entries: Object.fromEntries(workspace.views.entriesOf(view)),
  };
}

const byTime = (a: Message, b: Message): number => Number(a.ts) - Number(b.ts);

/** Everything that the page draws, as one person sees it. */
export function snapshotOf(workspace: Workspace, lookout: Lookout): Fields {
  const { directory, messages, views } = workspace;
  const people = [...directory.people.values()];
  const user = people.find(({ id }) => id === lookout.user)?.id ?? people[0]?.id ?? "";
  const reader = readerOf(workspace, lookout.timeZone);
  const ephemerals = messages.ephemerals(user);
  const joined = [...directory.channels.values()].filter((entry) =>
    directory.membersOf(entry).includes(user),
  );
  const direct = { id: directChannelId(user), name: APP.name, direct: true };
  const places = [...joined, direct];
  const channel = places.find(({ id }) => id === lookout.channel) ?? joined[0] ?? direct;

  const drawMessage = (message: Message): Fields => ({
    id: message.ts,
    ephemeral: !!message.visibleTo,
    replies: messages.replies(message.ts).length,
    blocks: drawSurface(message, reader),
  });
  const timeline = [...messages.inChannel(channel.id), ...ephemerals.filter((m) => m.channel === channel.id)]
    .filter(isTopLevel)
    .sort(byTime);
  const parent = messages.find(channel.id, lookout.thread ?? "");
  const thread = parent && [
    parent,
    ...messages.replies(parent.ts),
    ...ephemerals.filter((message) => message.thread_ts === parent.ts),
  ];

  return {
    team: TEAM.name,
    app: APP.name,
    commands: workspace.settings.commands,
    user,
    people: people.map((person) => ({ id: person.id, name: person.name, role: roleOf(person) })),
    channels: places.map((place) => ({ ...place, count: messages.inChannel(place.id).length })),
    channel: channel.id,
    earlier: timeline.length > lookout.limit,
    messages: timeline.slice(-lookout.limit).map(drawMessage),
    thread: thread?.sort(byTime).map(drawMessage),
    modal: drawView(workspace, views.top(user), reader),
    home: drawView(workspace, views.home(user), reader),
    log: workspace.agentLog,
  };
}
