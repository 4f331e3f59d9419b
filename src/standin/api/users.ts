import { TEAM } from "../workspace/defaults.ts";
import { teamOf } from "../workspace/directory.ts";
import type { Group } from "../workspace/types.ts";
import { wireUser } from "../workspace/wire.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { flag, type Method, required, TIER_2, TIER_3, TIER_4 } from "./arguments.ts";
import { SlackError } from "./slack-error.ts";

function groupsOf({ settings, directory }: Workspace): Map<string, Group> {
  if (settings.freePlan) throw new SlackError("plan_upgrade_required");
  return directory.groups;
}

export const userMethods: Record<string, Method> = {
  "users.info": {
    scopes: ["users:read"],
    perMinute: TIER_4,
    run(workspace, args) {
      const person = workspace.directory.account(String(args.user));
      if (!person) throw new SlackError("user_not_found");
      return { user: wireUser(workspace, person) };
    },
  },
  "users.lookupByEmail": {
    scopes: ["users:read", "users:read.email"],
    perMinute: TIER_3,
    run(workspace, args) {
      const email = required(args, "email").toLowerCase();
      const person = [...workspace.directory.people.values()].find(
        (entry) => entry.email?.toLowerCase() === email && !entry.deleted && teamOf(entry) === TEAM.id,
      );
      if (!person) throw new SlackError("users_not_found");
      return { user: wireUser(workspace, person) };
    },
  },
  "usergroups.list": {
    scopes: ["usergroups:read"],
    perMinute: TIER_2,
    run: (workspace, args) => ({
      usergroups: [...groupsOf(workspace).values()].map(({ id, handle, name, members }) => ({
        id,
        handle,
        name: name ?? handle,
        team_id: TEAM.id,
        date_delete: 0,
        users: flag(args.include_users) ? members : undefined,
      })),
    }),
  },
  "usergroups.users.list": {
    scopes: ["usergroups:read"],
    perMinute: TIER_2,
    run(workspace, args) {
      const group = groupsOf(workspace).get(required(args, "usergroup"));
      if (!group) throw new SlackError("no_such_subteam");
      return { users: group.members };
    },
  },
};
