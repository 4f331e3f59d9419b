import type { AnyMiddlewareArgs, Middleware } from "@slack/bolt";
import { recordRefusal } from "../../approvals/operations.ts";
import { actorOf, type SlackContext } from "../context.ts";
import { classify } from "../failure.ts";
import { acknowledged } from "../interaction/acknowledge.ts";
import { type Origin, tellPrivately } from "../interaction/reply.ts";
import type { Workspace } from "../standing.ts";

/** The members of Slack's payloads that name the installation. */
type Source = Origin & {
  team?: { id: string } | null;
  team_id?: string;
  enterprise?: { id: string } | null;
  enterprise_id?: string;
};

function isFrom(body: Source, { teamId, enterpriseId }: Workspace): boolean {
  if ((body.team?.id ?? body.team_id) === teamId) return true;
  return enterpriseId !== undefined && (body.enterprise?.id ?? body.enterprise_id) === enterpriseId;
}

/** Bolt accepts any payload with the app's signature, also from another workspace that has installed it. */
export function workspaceCheck(ctx: SlackContext): Middleware<AnyMiddlewareArgs> {
  return async ({ body, ack, next }) => {
    const source = body as Source;
    const user = source.user?.id ?? source.user_id;
    let workspace: Workspace;
    try {
      workspace = await ctx.directory.workspace();
    } catch (error) {
      ctx.report(error, "identify the workspace");
      await acknowledged(ctx, ack?.());
      const cause = `Countersign cannot reach Slack's API (${classify(error).code}), so nothing was done.`;
      return tellPrivately(ctx, source, `${cause} Try again, or use the command line.`);
    }
    if (isFrom(source, workspace)) return next();

    await acknowledged(ctx, ack?.());
    const reason = "This Countersign belongs to another Slack workspace.";
    if (user === undefined) return;
    await recordRefusal(ctx.core, {
      actor: actorOf({ id: user, name: user }),
      attempted: source.type ?? "command",
      code: "other_workspace",
      reason,
    });
    // The bot token is no use in their workspace, but the payload's own address is.
    await tellPrivately(ctx, { response_url: source.response_url }, reason);
  };
}
