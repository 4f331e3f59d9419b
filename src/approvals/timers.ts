import { SYSTEM } from "../audit/entry.ts";
import type { Books } from "../ledger/books.ts";
import type { Policy } from "../policy/types.ts";
import type { Core } from "../service/core.ts";
import type { Call, ReviewState } from "./call.ts";
import { dueCalls } from "./queries.ts";
import { saveCall } from "./save.ts";
import { settleById } from "./settle.ts";
import type { Asked } from "./vote.ts";

const AT_ONCE = 200;

function withReview(call: Call, name: string, change: Partial<ReviewState>): Call {
  const { approval } = call as Asked;
  const reviews = approval.reviews.map((review) =>
    review.name === name ? { ...review, ...change } : review,
  );
  return { ...call, approval: { ...approval, reviews } };
}

/** Expires the call, or reminds and escalates its reviews. A review loses its timers when it is met. */
export function tick(books: Books, policy: Policy, id: string): void {
  let call = settleById(books, id);
  if (call?.status !== "pending" || !call.approval) return;
  const due = (at: number | undefined): boolean => at !== undefined && books.passed(at);
  const actor = SYSTEM.id;
  for (const { name: review, remindAt, escalateAt } of call.approval.reviews) {
    if (due(remindAt)) {
      const reminded = withReview(call, review, { remindAt: undefined });
      call = saveCall(books, call, reminded, { type: "reminder", actor, data: { review } });
    }
    if (due(escalateAt)) {
      // If the policy has dropped the escalation since, the request stays with the same people.
      const to = policy.reviews.get(review)?.escalate?.to ?? review;
      const widened = withReview(call, review, { escalateAt: undefined, escalatedTo: to });
      call = saveCall(books, call, widened, { type: "escalation", actor, data: { review, to } });
    }
  }
}

/** One pass over what is due. Resolves to true if there may be more. */
export async function runTimers(core: Core): Promise<boolean> {
  const ids = await dueCalls(core.db.orm, core.now(), AT_ONCE);
  const apply = (id: string): Promise<void> =>
    core.ledger.submit({ lane: "timers", apply: (books) => tick(books, core.policy(), id) });
  await Promise.all(ids.map(apply));
  return ids.length === AT_ONCE;
}
