import type { Entry } from "../../audit/entry.ts";
import type { Policy } from "../../policy/types.ts";
import type { CardPlace } from "../card/card.ts";
import { cardKey, destination, type NewMessage, PRIORITY, type Subject } from "./message.ts";

/**
 * A change to every message of a topic. `ended`: a card not yet posted no longer waits for anyone.
 * `probe`: write it even if it would look the same, which is the only way to learn that it was deleted.
 */
export type Redraw = { topic: string; priority: number; ended: boolean; probe?: boolean };

type Plan = { posts: NewMessage[]; redraws: Redraw[] };

type Post = { key: string; subject: Subject; priority: number; topic?: string; runNo?: number };

const REDRAW_PRIORITY: Partial<Record<Entry["type"], number>> = {
  vote: PRIORITY.notice,
  edit: PRIORITY.notice,
  rejection: PRIORITY.notice,
  expiry: PRIORITY.card,
  cancel: PRIORITY.card,
  reminder: PRIORITY.later,
  escalation: PRIORITY.later,
  claim: PRIORITY.later,
  result: PRIORITY.later,
};

/** What Slack must be told of these entries. */
export function plan(policy: Policy, entries: Entry[]): Plan {
  const posts = entries.flatMap((entry) =>
    postsFor(policy, entry).flatMap(({ subject, ...post }) => {
      const lane = destination(policy, subject) ?? fallbackLane(policy, subject);
      const dirtySince = Date.parse(entry.at);
      return lane ? [{ ...post, lane, dirtySince, subject: JSON.stringify(subject) }] : [];
    }),
  );
  const redraws = new Map<string, Redraw>();
  for (const redraw of entries.flatMap(redrawsFor)) {
    const priority = Math.min(redraw.priority, redraws.get(redraw.topic)?.priority ?? redraw.priority);
    redraws.set(redraw.topic, { ...redraw, priority });
  }
  return { posts, redraws: [...redraws.values()] };
}

/** Another replica may have a newer policy. The card is kept, and moves once this one knows its review. */
function fallbackLane(policy: Policy, subject: Subject): string | undefined {
  if (subject.kind !== "card") return undefined;
  return policy.onCall?.channel ?? [...policy.reviews.values()][0]?.channel;
}

function postsFor(policy: Policy, entry: Entry): Post[] {
  const id = entry.id ?? "";
  const once = `${entry.type}:${entry.seq}`;
  const card = (place: CardPlace): Post => ({
    key: cardKey(id, place),
    subject: { kind: "card", id, ...place },
    priority: PRIORITY.card,
    topic: id,
    runNo: entry.run_no,
  });
  const nudge = (review: string, escalatedTo?: string): Post => ({
    key: once,
    subject: { kind: "nudge", id, review, escalatedTo },
    priority: PRIORITY.later,
  });

  switch (entry.type) {
    case "decision":
    case "edit": {
      const asks = entry.data.status === "pending" ? (entry.data.asks ?? []) : [];
      return [...new Set(asks.map((ask) => ask.review))].map((review) => card({ review }));
    }
    case "reminder":
      return [nudge(entry.data.review)];
    case "escalation": {
      const { review, to } = entry.data;
      if (to === review) return [nudge(review)];
      const elsewhere = policy.reviews.get(to)?.channel !== policy.reviews.get(review)?.channel;
      return [...(elsewhere ? [card({ review, via: to })] : []), nudge(review, to)];
    }
    case "kill_complete":
      return [{ key: once, subject: { kind: "kill", entry }, priority: PRIORITY.kill, topic: id }];
    case "resume":
      return [{ key: once, subject: { kind: "resume", entry }, priority: PRIORITY.kill }];
    case "budget_stop":
      return [{ key: once, subject: { kind: "budget", entry }, priority: PRIORITY.notice, topic: once }];
    default:
      return [];
  }
}

function redrawsFor(entry: Entry): Redraw[] {
  if (entry.type === "budget_grant") {
    return [{ topic: `budget_stop:${entry.data.stop}`, priority: PRIORITY.notice, ended: false }];
  }
  if (entry.id === undefined) return [];
  if (entry.type === "resume") return [{ topic: entry.id, priority: PRIORITY.notice, ended: false }];
  const priority = REDRAW_PRIORITY[entry.type];
  if (priority === undefined || !("status" in entry.data)) return [];
  return [
    { topic: entry.id, priority, ended: entry.data.status !== "pending", probe: entry.type === "reminder" },
  ];
}
