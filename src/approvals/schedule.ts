import type { Ask, Policy, Review } from "../policy/types.ts";
import type { ReviewState } from "./call.ts";

const DEFAULT_CLAIM_WITHIN_MS = 24 * 60 * 60 * 1000;

export function reviewsAsked(policy: Policy, asks: readonly Ask[]): Review[] {
  return [...new Set(asks.map((ask) => ask.review))].flatMap((name) => policy.reviews.get(name) ?? []);
}

export function openReview({ name, remindAfterMs, escalate }: Review, now: number): ReviewState {
  return {
    name,
    remindAt: remindAfterMs === null ? undefined : now + remindAfterMs,
    escalateAt: escalate ? now + escalate.afterMs : undefined,
  };
}

/** Every review has to be met, so the request lasts as long as the shortest. */
export function answerBy(reviews: readonly Review[], now: number): number {
  return now + Math.min(...reviews.map((review) => review.expiresAfterMs));
}

export function claimBy(policy: Policy, reviews: readonly { name: string }[], now: number): number {
  const within = reviews.map(
    ({ name }) => policy.reviews.get(name)?.claimWithinMs ?? DEFAULT_CLAIM_WITHIN_MS,
  );
  return now + Math.min(...within);
}
