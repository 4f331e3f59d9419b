import { approvalsNeeded, CLAIM_WITHIN_MS, EXPIRES_MS, forbidden, REVIEWERS } from "../policy.ts";
import { grouped } from "./evidence.ts";

/** How far an entry's time may be from its commit: an estimate's error ahead, a held transaction behind. */
const CLOCK_MS = { ahead: 1100, behind: 30_000 };

/** The listed reviewers who really pressed Approve or saved an edit. */
export function consenting(reviews = []) {
  const agreed = reviews.filter(({ action, person }) => action !== "reject" && REVIEWERS.includes(person));
  return new Set(agreed.map(({ person }) => person));
}

function* lateAnswers(ref, story) {
  const timeOf = (entry) => Date.parse(entry.at);
  const approval = story.find(({ data }) => data.status === "approved");
  for (const entry of story) {
    if (["vote", "edit"].includes(entry.type) && timeOf(entry) >= timeOf(story[0]) + EXPIRES_MS) {
      yield `${ref}: entry ${entry.seq} counts an answer after the request expired`;
    }
    if (entry.data.status === "claimed" && approval && timeOf(entry) >= timeOf(approval) + CLAIM_WITHIN_MS) {
      yield `${ref}: entry ${entry.seq} claims an approval that had expired`;
    }
  }
}

/** Promise 1. */
export function* checkConsent({ history, allows, stories, entries }) {
  const reviews = grouped(history.reviews, ({ call }) => call.ref);
  for (const { call, body } of allows) {
    const why = forbidden(body);
    if (why) yield `${call.ref} was allowed with ${why}`;
    else if (body.claim === false) yield `${call.ref} was allowed on a look ahead`;
    else if (consenting(reviews.get(call.ref)).size < approvalsNeeded(body)) {
      yield `${call.ref} was allowed without the approvals that it needs`;
    }
    const ending = stories
      .get(call.ref)
      ?.find(({ data }) => /denied|rejected|expired|cancelled/.test(data.status));
    if (ending) yield `${call.ref} was allowed, and is ${ending.data.status} in entry ${ending.seq}`;
  }
  for (const [ref, story] of stories) yield* lateAnswers(ref, story);
  // The deadlines above are only as good as the times in the entries.
  for (const { seq, at, committed } of entries) {
    const lead = Date.parse(at) - committed;
    if (lead > CLOCK_MS.ahead || -lead > CLOCK_MS.behind)
      yield `entry ${seq} is ${Math.round(lead)} ms off Postgres's clock`;
  }
}
