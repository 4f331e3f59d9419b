// The parts of a card that say where the request stands.
import type { RichTextBlockElement } from "@slack/types";
import type { Call, ReviewState } from "../../approvals/call.ts";
import { isMet } from "../../approvals/reviewers.ts";
import type { Policy } from "../../policy/types.ts";
import { dateLeaf, leaf, line, listed } from "../text.ts";
import type { Room } from "./room.ts";

const BOLD = { bold: true };
const WITHDRAWN = "Withdrawn by the agent";

/** For a notification, so it holds no one's text. */
export const STATUS_WORDS: Record<Call["status"], string> = {
  pending: "Approval needed",
  approved: "Approved",
  claimed: "Approved and running",
  succeeded: "Approved and done",
  failed: "Approved, but it failed",
  not_run: "Approved, but not run",
  denied: "Denied",
  rejected: "Rejected",
  expired: "Expired",
  cancelled: "Cancelled",
};

/** A line for each review, where there is more to say than "one person must approve". */
export function votes(policy: Policy, call: Call, room: Room): RichTextBlockElement[] {
  const { reviews = [], votes: cast = [] } = call.approval ?? {};
  const quorum = ({ name }: ReviewState): number => policy.reviews.get(name)?.quorum ?? 1;
  if (reviews.length === 1 && reviews.every((review) => quorum(review) === 1 && !review.escalatedTo))
    return [];
  return room.items(reviews, 8).shown.map((review) => {
    const voters = cast.filter((vote) => vote.reviews.includes(review.name)).map(({ name }) => name);
    const title = reviews.length === 1 ? "Approvals" : room.text(review.name, 60);
    return line(
      isMet(policy, review.name, cast) ? "✅ " : "⏳ ",
      leaf(`${title}: ${voters.length} of ${quorum(review)}`, BOLD),
      ...(voters.length > 0 ? [`, from ${room.text(listed(voters), 200)}`] : []),
      ...(review.escalatedTo ? [` · escalated to ${room.text(review.escalatedTo, 60)}`] : []),
    );
  });
}

function headline(icon: string, words: string, at: number): RichTextBlockElement {
  return line(`${icon} `, leaf(words, BOLD), " · ", dateLeaf(at));
}

function quote(text: string | undefined, room: Room): RichTextBlockElement[] {
  return text ? [{ type: "rich_text_quote", elements: [leaf(room.text(text, 500, 6))] }] : [];
}

/** The stored reason without the opening that the headline already shows. */
function after(opening: string, reason: string): string {
  return reason.startsWith(opening) ? reason.slice(opening.length).replace(/^: /, "") : reason;
}

/** Who approved it, if the approval was completed, whatever became of it afterwards. */
export function approval(call: Call, room: Room): RichTextBlockElement[] {
  const { votes: cast = [], answeredAt, rejectedBy } = call.approval ?? {};
  if (answeredAt === undefined || rejectedBy) return [];
  const approvers = cast.map(({ name }) => name);
  return [headline("✅", `Approved by ${room.text(listed(approvers), 200)}`, answeredAt)];
}

/** What became of a request that is no longer pending. */
export function ending(call: Call, room: Room): RichTextBlockElement[] {
  const { updatedAt: at, reason, result } = call;
  const closed = (icon: string, words: string, why: string | undefined): RichTextBlockElement[] => [
    headline(icon, words, at),
    ...quote(why, room),
  ];
  switch (call.status) {
    case "pending":
      return [];
    case "approved":
      return [line("⏳ Waiting for the agent to run it")];
    case "claimed":
      return [line("▶️ The agent is running it, and has not reported a result yet")];
    case "succeeded":
      return closed("🏁", "Succeeded", result?.summary);
    case "failed":
      return closed("❗", "Failed when it ran", result?.summary);
    case "not_run":
      return closed("↩️", "Not run", result?.summary);
    case "rejected": {
      const by = `Rejected by ${call.approval?.rejectedBy?.name}`;
      return closed("❌", room.text(by, 100), after(by, reason));
    }
    case "expired":
      return closed("⌛", "Expired, so it was not run", reason);
    case "cancelled":
      if (call.code === "killed") return closed("🛑", "Cancelled by a halt", reason);
      return closed("🚫", WITHDRAWN, after(WITHDRAWN, reason));
    case "denied":
      return closed("⛔", "Denied when it was checked again", reason);
  }
}
