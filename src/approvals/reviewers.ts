import type { Policy, Roster } from "../policy/types.ts";
import type { Call, Person, ReviewState, Vote } from "./call.ts";

export function isListed(roster: Roster | null | undefined, person: Person): boolean {
  if (!roster || person.barred) return false;
  return (
    roster.users.some((user) => user === person.id || user === person.email) ||
    roster.groups.some((group) => person.groups.includes(group))
  );
}

/** The names of those of `reviews` that this person may answer. */
export function reviewsOf(policy: Policy, reviews: readonly ReviewState[], person: Person): string[] {
  const answers = (name: string | undefined): boolean =>
    name !== undefined && isListed(policy.reviews.get(name), person);
  return reviews
    .filter((review) => answers(review.name) || answers(review.escalatedTo))
    .map(({ name }) => name);
}

/** Why this person may not approve or edit the call on account of whose it is, or null. */
export function conflictOfInterest(call: Call, person: Person): string | null {
  const user = call.user?.trim().toLowerCase();
  if (user === undefined) return null;
  if (user === person.id.toLowerCase() || user === person.email) {
    return "This call was made on your behalf, so someone else has to approve it.";
  }
  if (person.email === null && user.includes("@")) {
    return "Your email address is not known, so this call could be your own. Someone else has to approve it; an operator can be given an `email` in the policy.";
  }
  return null;
}

/** A review that the policy no longer has is never met. */
export function isMet(policy: Policy, review: string, votes: readonly Vote[]): boolean {
  const quorum = policy.reviews.get(review)?.quorum ?? Number.POSITIVE_INFINITY;
  return votes.filter((vote) => vote.reviews.includes(review)).length >= quorum;
}
