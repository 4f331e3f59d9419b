import type { Place } from "../file/place.ts";
import type { PolicyFile, ReviewFile } from "../file/policy-schema.ts";
import type { OnCall, Review, Roster } from "../types.ts";
import { checkDefined } from "./names.ts";

export function compileReviews(file: PolicyFile, place: Place): Map<string, Review> {
  const reviews = new Map<string, Review>();
  for (const [name, review] of Object.entries(file.reviews)) {
    reviews.set(name, compileReview(name, review, file.claim_within, place.at(name)));
  }
  for (const { name, escalate } of reviews.values()) {
    const here = place.at(name, "escalate", "to");
    checkDefined("review", escalate?.to, reviews, here);
    if (escalate?.to === name) here.fail(`the review ${name} escalates to itself`);
  }
  return reviews;
}

function compileReview(name: string, file: ReviewFile, claimWithinMs: number, place: Place): Review {
  const roster = compileRoster(`the review ${name}`, file, place);
  // A group's size is Slack's to know.
  if (roster.groups.length === 0 && roster.users.length > 0 && file.quorum > roster.users.length) {
    place
      .at("quorum")
      .fail(
        `the review ${name} needs ${file.quorum} approvals and lists only ${roster.users.length}`,
        "add people or lower the quorum",
      );
  }
  for (const [key, afterMs] of [
    ["remind_after", file.remind_after],
    ["escalate", file.escalate?.after],
  ] as const) {
    if ((afterMs ?? 0) >= file.expires_after)
      place.at(key).fail(`${key} comes after the request has expired`, "shorten it or raise expires_after");
  }
  return {
    name,
    channel: file.channel,
    ...roster,
    quorum: file.quorum,
    expiresAfterMs: file.expires_after,
    claimWithinMs: file.claim_within ?? claimWithinMs,
    remindAfterMs: file.remind_after ?? null,
    escalate: file.escalate ? { to: file.escalate.to, afterMs: file.escalate.after } : null,
  };
}

export function compileOnCall(file: PolicyFile["on_call"], place: Place): OnCall | null {
  return file ? { channel: file.channel, ...compileRoster("on_call", file, place) } : null;
}

function compileRoster(subject: string, { users, groups }: Roster, place: Place): Roster {
  if (users.length + groups.length === 0) place.fail(`${subject} has nobody in it`, "list users or groups");
  return { users: [...new Set(users)], groups: [...new Set(groups)] };
}
