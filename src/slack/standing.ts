import type { UsersInfoResponse } from "@slack/web-api";

/** The installation that the bot token belongs to. */
export type Workspace = { teamId: string; enterpriseId?: string; botId?: string };

export type SlackUser = NonNullable<UsersInfoResponse["user"]>;

/** Why this account may do nothing here, whatever the policy lists. */
export function whyBarred(user: SlackUser, workspace: Workspace): string | undefined {
  const colleague =
    user.team_id === workspace.teamId ||
    (workspace.enterpriseId !== undefined && user.enterprise_user?.enterprise_id === workspace.enterpriseId);
  if (!colleague) return "People from another organisation cannot act on this workspace's agents.";
  if (user.deleted) return "Your Slack account is deactivated.";
  if (user.is_bot) return "A bot cannot stand in for a person here.";
  if (user.is_restricted || user.is_ultra_restricted) return "Guests cannot act on this workspace's agents.";
  return undefined;
}
