import type { Call, Person } from "../../approvals/call.ts";
import { listCalls } from "../../approvals/queries.ts";
import { isMet, reviewsOf } from "../../approvals/reviewers.ts";
import type { Policy } from "../../policy/types.ts";
import type { Core } from "../../service/core.ts";

/** Past this many requests the count is "or more". */
const MOST_COUNTED = 100;
export const PAGE_SIZE = 200;
/** Bounds the cost of a backlog that the viewer has already answered. */
const MOST_PAGES = 25;

/** The requests that wait for one person, oldest first, each with the review that needs them. */
export type Queue = { requests: { call: Call; review: string }[]; hasMore: boolean };

/** Reads past the requests of these reviews that need nothing more of the person. */
export async function queueOf(
  core: Core,
  person: Person,
  reviews: string[],
  mostPages = MOST_PAGES,
): Promise<Queue> {
  const requests: Queue["requests"] = [];
  let after: string | undefined;
  let unread = true;
  for (let pages = 0; unread && pages < mostPages && requests.length <= MOST_COUNTED; pages++) {
    const page = await listCalls(core.db.orm, { status: "pending", reviews, after, limit: PAGE_SIZE });
    for (const call of page) {
      const review = awaitedIn(core.policy(), call, person, core.now());
      if (review !== undefined) requests.push({ call, review });
    }
    unread = page.length === PAGE_SIZE;
    after = page.at(-1)?.id;
  }
  return { requests: requests.slice(0, MOST_COUNTED), hasMore: unread || requests.length > MOST_COUNTED };
}

/** None once they have voted, or their own reviews are met and only others' are left. */
function awaitedIn(
  policy: Policy,
  { approval, deadline = 0 }: Call,
  person: Person,
  now: number,
): string | undefined {
  if (!approval || deadline <= now || approval.votes.some((vote) => vote.id === person.id)) return undefined;
  return reviewsOf(policy, approval.reviews, person).find((review) => !isMet(policy, review, approval.votes));
}
