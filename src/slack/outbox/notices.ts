import type { KnownBlock } from "@slack/types";
import type { Orm } from "../../db/database.ts";
import { slackMessages } from "../schema.ts";
import { PRIORITY, type Subject } from "./message.ts";

export interface Notice {
  /** A second notice with the same key is dropped. */
  key: string;
  /** A channel's id or `#name`, or a person's id or email address. */
  channel: string;
  /** Parsed as mrkdwn: pass foreign text through `escaped`, or put it in `blocks`. */
  text: string;
  blocks?: KnownBlock[];
}

/** Posts a message once, whenever Slack can take it. */
export async function enqueueNotice(tx: Orm, notice: Notice, now: number): Promise<void> {
  const { key, channel, text, blocks } = notice;
  await tx
    .insert(slackMessages)
    .values({
      key: `notice:${key}`,
      subject: JSON.stringify({ kind: "notice", text, blocks } satisfies Subject),
      lane: channel,
      priority: PRIORITY.notice,
      dirtySince: now,
    })
    .onConflictDoNothing();
}
