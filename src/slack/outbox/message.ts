import type { KnownBlock } from "@slack/types";
import type { Entry } from "../../audit/entry.ts";
import type { Policy } from "../../policy/types.ts";
import type { CardPlace } from "../card/card.ts";
import type { slackMessages } from "../schema.ts";

export type Message = typeof slackMessages.$inferSelect;
export type NewMessage = typeof slackMessages.$inferInsert;

type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

/** What a message shows. All but a `notice` are drawn from the stored state at the moment of writing. */
export type Subject =
  | ({ kind: "card"; id: string } & CardPlace)
  | { kind: "nudge"; id: string; review: string; escalatedTo?: string }
  | { kind: "kill"; entry: EntryOf<"kill_complete"> }
  | { kind: "resume"; entry: EntryOf<"resume"> }
  | { kind: "budget"; entry: EntryOf<"budget_stop">; ownerFailed?: boolean }
  | { kind: "notice"; text: string; blocks?: KnownBlock[] };

/** Slack limits `chat.update` for the whole workspace, and posts for each channel. */
export const UPDATES = "update";

export const PRIORITY = {
  kill: 0,
  /** Also a redraw that answers a person's click. */
  notice: 1,
  /** A card that waits for people, or one whose buttons must go. */
  card: 2,
  /** Nobody waits for it: a reminder, a result, the card of a request that has ended. */
  later: 3,
  recheck: 4,
} as const;

export function subjectOf(message: Pick<Message, "subject">): Subject {
  return JSON.parse(message.subject) as Subject;
}

export function cardKey(id: string, { review, via }: CardPlace): string {
  return JSON.stringify(["card", id, review, via]);
}

/** Where the policy in force sends it. A notice names its own channel. */
export function destination(policy: Policy, subject: Subject): string | undefined {
  switch (subject.kind) {
    case "card":
      return policy.reviews.get(subject.via ?? subject.review)?.channel;
    case "nudge":
      return policy.reviews.get(subject.review)?.channel;
    case "budget": {
      const owner = subject.ownerFailed ? null : policy.agents.get(subject.entry.agent ?? "")?.owner;
      return owner ?? policy.onCall?.channel;
    }
    case "kill":
    case "resume":
      return policy.onCall?.channel;
    case "notice":
      return undefined;
  }
}

export function isPerson(lane: string): boolean {
  return /^[UW]|@/.test(lane);
}
