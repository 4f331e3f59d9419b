import type { WebClient } from "@slack/web-api";
import type { Person } from "../approvals/call.ts";
import type { Policy, Roster } from "../policy/types.ts";
import type { Core } from "../service/core.ts";
import { classify, NotInWorkspace } from "./failure.ts";
import { remembered } from "./remembered.ts";
import { type SlackUser, type Workspace, whyBarred } from "./standing.ts";

/** Short, so that leaving a group soon takes effect; long enough for a method allowed 20 calls a minute. */
const GROUPS_MS = 30_000;
const NAMES_MS = 30_000;

/** `failed` is set when Slack could not say everything about them. */
export type Found = Person & { failed?: string };

type Group = { id: string; handle: string; users: readonly string[] };

/** Who and what is in the workspace. All but `person` throw when Slack fails or has no such name. */
export interface Directory {
  workspace(): Promise<Workspace>;
  /** Never throws: whoever may not act, or could not be looked up, comes back `barred`. */
  person(userId: string): Promise<Found>;
  /** From an id or a `#name`. */
  channelId(channel: string): Promise<string>;
  /** From an id or an email address. */
  userId(user: string): Promise<string>;
  /** From an id or an `@handle`; undefined when there is no such group. */
  groupId(group: string): Promise<string | undefined>;
}

export function createDirectory(core: Pick<Core, "policy" | "now">, client: WebClient): Directory {
  const now = (): number => core.now();
  const workspace = remembered(Number.POSITIVE_INFINITY, now, () => fetchWorkspace(client));
  const groups = remembered(GROUPS_MS, now, () => fetchGroups(client));
  let lastChannels: Map<string, string> | undefined;
  const channels = remembered<Map<string, string>>(NAMES_MS, now, async () => {
    // The list is slow and tightly limited, and a kill notice must not wait for it to be renewed.
    const listed = await fetchChannels(client).catch((error) => lastChannels ?? Promise.reject(error));
    lastChannels = listed;
    return listed;
  });
  const byEmail = remembered(NAMES_MS, now, async (email) => {
    const { user } = await client.users.lookupByEmail({ email });
    if (!user?.id) throw new NotInWorkspace("users_not_found");
    return user.id;
  });

  async function withGroups(person: Person): Promise<Found> {
    const rosters = rostersOf(core.policy());
    if (person.barred || rosters.every((roster) => roster.groups.length === 0)) return person;
    try {
      const theirs = (await groups()).filter((group) => group.users.includes(person.id));
      return { ...person, groups: theirs.flatMap((group) => [group.id, group.handle]) };
    } catch (error) {
      const failed = lookUpFailed("your user groups", error);
      // Someone listed by name needs no group, and may be the one who has to halt an agent now.
      const named = rosters.some(({ users }) => users.some((id) => id === person.id || id === person.email));
      return { ...person, failed, ...(!named && { barred: failed }) };
    }
  }

  // People are not kept between clicks: a deactivation counts at once.
  const person = remembered(0, now, async (id): Promise<Found> => {
    try {
      const [{ user = {} }, home] = await Promise.all([client.users.info({ user: id }), workspace()]);
      return await withGroups(toPerson(id, user, home));
    } catch (error) {
      const barred = lookUpFailed("your account", error);
      const definite = /^user_not_(found|visible)$/.test(classify(error).code);
      return { id, name: id, email: null, groups: [], barred, ...(!definite && { failed: barred }) };
    }
  });

  return {
    workspace: () => workspace(),
    person,
    async channelId(channel) {
      const id = channel.startsWith("#") ? (await channels()).get(channel.toLowerCase()) : channel;
      if (id === undefined) throw new NotInWorkspace("channel_not_found");
      return id;
    },
    userId: async (user) => (user.includes("@") ? byEmail(user) : user),
    groupId: async (group) =>
      group.startsWith("@") ? (await groups()).find(({ handle }) => handle === group)?.id : group,
  };
}

function rostersOf(policy: Policy): Roster[] {
  return [...policy.reviews.values(), ...(policy.onCall ? [policy.onCall] : [])];
}

function lookUpFailed(what: string, error: unknown): string {
  return `Slack could not look up ${what} (${classify(error).code}), so nothing was done. Try again in a moment.`;
}

function toPerson(id: string, user: SlackUser, workspace: Workspace): Person {
  const barred = whyBarred(user, workspace);
  return {
    id,
    name: user.profile?.display_name || user.real_name || user.profile?.real_name || user.name || id,
    email: user.profile?.email?.toLowerCase() ?? null,
    groups: [],
    ...(barred && { barred }),
  };
}

async function fetchWorkspace(client: WebClient): Promise<Workspace> {
  const { team_id = "", enterprise_id, bot_id } = await client.auth.test();
  return { teamId: team_id, enterpriseId: enterprise_id || undefined, botId: bot_id };
}

async function fetchGroups(client: WebClient): Promise<Group[]> {
  const { usergroups = [] } = await client.usergroups.list({ include_users: true });
  return usergroups.map(({ id = "", handle = "", users = [] }) => ({
    id,
    handle: `@${handle.toLowerCase()}`,
    users,
  }));
}

async function fetchChannels(client: WebClient): Promise<Map<string, string>> {
  const ids = new Map<string, string>();
  let cursor: string | undefined;
  do {
    const types = "public_channel,private_channel";
    const page = await client.conversations.list({ types, limit: 999, cursor });
    for (const { id, name } of page.channels ?? []) if (id && name) ids.set(`#${name.toLowerCase()}`, id);
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  return ids;
}
