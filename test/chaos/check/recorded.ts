import { createHash } from "node:crypto";

/** `Date.now()` drops the fraction of a millisecond that Postgres keeps. */
const ROUNDING_MS = 1;

/** Promise 2. The time of each commit is Postgres's own record of it. */
export function* checkRecorded({ allows, stories, entries }) {
  for (const { call, answer, wall } of allows) {
    const claim = stories
      .get(call.ref)
      ?.find(({ id, data }) => id === answer.id && data.status === "claimed");
    if (!claim) yield `${call.ref} was allowed, and no entry says so`;
    else if (claim.committed > wall + ROUNDING_MS) {
      yield `${call.ref} was allowed ${(claim.committed - wall).toFixed(1)} ms before entry ${claim.seq} committed`;
    }
  }
  let previous = { seq: 0, hash: "0".repeat(64) };
  for (const entry of entries) {
    const hash = createHash("sha256").update(previous.hash).update(entry.text).digest("hex");
    if (entry.seq !== previous.seq + 1 || entry.hash !== hash) yield `the chain breaks at entry ${entry.seq}`;
    previous = entry;
  }
}
