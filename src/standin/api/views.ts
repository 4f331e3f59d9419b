import { parseView } from "../blocks/validate.ts";
import type { Fields } from "../json.ts";
import { recordPings } from "../workspace/posting.ts";
import type { View } from "../workspace/types.ts";
import { wireView } from "../workspace/wire.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Args, type Method, required, TIER_4 } from "./arguments.ts";
import { SlackError } from "./slack-error.ts";

const TRIGGER_ERRORS = {
  unknown: "invalid_trigger_id",
  used: "exchanged_trigger_id",
  expired: "expired_trigger_id",
};

function redeemTrigger({ triggers, settings }: Workspace, args: Args): string {
  const trigger = triggers.redeem(required(args, "trigger_id"), { uses: 1, ttlMs: settings.triggerTtlMs });
  if (typeof trigger === "string") throw new SlackError(TRIGGER_ERRORS[trigger]);
  return trigger.user;
}

function checkHash(current: View | undefined, args: Args): void {
  if (current && args.hash && args.hash !== current.hash) throw new SlackError("hash_conflict");
}

function shown(workspace: Workspace, view: View, previous?: View): Fields {
  recordPings(workspace, view, {}, previous);
  return { view: wireView(workspace, view) };
}

export const viewMethods: Record<string, Method> = {
  "views.open": {
    perMinute: TIER_4,
    run(workspace, args) {
      const input = parseView(args.view, "modal");
      return shown(workspace, workspace.views.open(redeemTrigger(workspace, args), input));
    },
  },
  "views.push": {
    perMinute: TIER_4,
    run(workspace, args) {
      const input = parseView(args.view, "modal");
      const user = redeemTrigger(workspace, args);
      if (!workspace.views.top(user)) throw new SlackError("not_found");
      return shown(workspace, workspace.views.push(user, input));
    },
  },
  "views.update": {
    perMinute: TIER_4,
    run(workspace, args) {
      const { views } = workspace;
      const current = views.get(required(args, "view_id"));
      const input = parseView(args.view, current?.type);
      if (!current) throw new SlackError("not_found");
      checkHash(current, args);
      return shown(workspace, views.update(current, input), current);
    },
  },
  "views.publish": {
    perMinute: TIER_4,
    run(workspace, args) {
      const input = parseView(args.view, "home");
      const user = required(args, "user_id");
      if (!workspace.directory.people.has(user)) throw new SlackError("user_not_found");
      const current = workspace.views.home(user);
      checkHash(current, args);
      return shown(workspace, workspace.views.publish(user, input), current);
    },
  },
};
