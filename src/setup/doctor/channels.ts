import type { Policy } from "../../policy/types.ts";
import { type Finding, failure, ok } from "./finding.ts";
import { slackFailure, type WorkspaceView } from "./workspace.ts";

const INVITE = "Type /invite @Countersign in the channel.";

export async function* checkChannels(slack: WorkspaceView, policy: Policy): AsyncGenerator<Finding> {
  const { reviews, onCall, audit, digest } = policy;
  const named = [...reviews.values(), onCall, audit, digest].flatMap((user) => user?.channel ?? []);
  for (const channel of new Set(named)) yield* await checkChannel(slack, channel);
}

async function checkChannel(slack: WorkspaceView, named: string): Promise<Finding[]> {
  try {
    const id = await slack.directory.channelId(named);
    const { channel = {} } = await slack.client.conversations.info({ channel: id });
    const name = named.startsWith("#") ? named : `#${channel.name} (${named})`;
    const faults: Finding[] = [];
    if (channel.is_archived) {
      faults.push(failure(`${name} is archived`, "Unarchive it, or name another channel in the policy."));
    } else if (!channel.is_member) {
      faults.push(failure(`The app is not in ${name}`, INVITE));
    }
    if (channel.is_ext_shared || channel.is_pending_ext_shared) {
      const text = `${name} is shared with another organisation, whose people can read every card`;
      faults.push(failure(text, "Name a channel that is not shared in the policy."));
    }
    return faults.length > 0 ? faults : [ok(`The app is in ${name}`)];
  } catch (error) {
    const fix =
      "Create the channel or correct the policy. If it is private, type /invite @Countersign there.";
    return [slackFailure(`The app cannot see ${named}`, error, fix)];
  }
}
