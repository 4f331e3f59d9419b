import { WebClient } from "@slack/web-api";
import type { Policy } from "../../policy/types.ts";
import { createLog } from "../../service/log.ts";
import { clientOptions } from "../../slack/connection/client.ts";
import { createDirectory, type Directory } from "../../slack/directory.ts";
import { classify } from "../../slack/failure.ts";
import { remembered } from "../../slack/remembered.ts";
import { whyBarred } from "../../slack/standing.ts";
import { type Finding, failure } from "./finding.ts";

export const REINSTALL =
  "Add the scope under OAuth & Permissions in the app's settings, and reinstall the app.";

const FIXES: Record<string, string> = {
  missing_scope: REINSTALL,
  plan_upgrade_required: "User groups need a paid Slack plan. List the people under `users` instead.",
  rate_limited: "Slack is limiting the app's requests. Run this again in a minute.",
};
const UNREACHABLE =
  "Check this machine's connection to Slack, and SLACK_API_URL if it is set. Then run this again.";

/** `fix` is for a refusal that has no better-known cause. */
export function slackFailure(what: string, error: unknown, fix: string): Finding {
  const { kind, code } = classify(error);
  return failure(`${what} (${code})`, FIXES[code] ?? (kind === "needs_fix" ? fix : UNREACHABLE));
}

export function clientFor(env: NodeJS.ProcessEnv, token: string | undefined): WebClient {
  return new WebClient(token, clientOptions(env, createLog("silent")));
}

function once<Value>(fetch: (key: string) => Promise<Value>): (key?: string) => Promise<Value> {
  return remembered(Number.POSITIVE_INFINITY, Date.now, fetch);
}

/** What the checks ask Slack, each thing once. Names are resolved as the service resolves them. */
export class WorkspaceView {
  readonly client: WebClient;
  readonly directory: Directory;

  constructor(env: NodeJS.ProcessEnv, policy: Policy) {
    this.client = clientFor(env, env.SLACK_BOT_TOKEN);
    this.directory = createDirectory({ policy: () => policy, now: Date.now }, this.client);
  }

  /** From an id or an email address. `barred` is what they would be told on a click. */
  readonly account = once(async (user) => {
    const id = await this.directory.userId(user);
    const { user: found = {} } = await this.client.users.info({ user: id });
    return { id, barred: whyBarred(found, await this.directory.workspace()) };
  });

  readonly groups = once(
    async () => (await this.client.usergroups.list({ include_users: true })).usergroups ?? [],
  );

  readonly membersOf = once(async (name) => {
    const channel = await this.directory.channelId(name);
    const members = new Set<string>();
    let cursor: string | undefined;
    do {
      const page = await this.client.conversations.members({ channel, limit: 999, cursor });
      for (const member of page.members ?? []) members.add(member);
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
    return members;
  });
}
