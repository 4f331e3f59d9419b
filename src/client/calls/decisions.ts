import type { DecisionAnswer, DecisionRecord, DecisionRequest, ResultRequest } from "../../api/contract.ts";
import { isObject } from "../../json/value.ts";
import { type Connection, pause } from "../connection.ts";
import { CountersignError, isTransient } from "../errors.ts";

// Below the idle timeout of common load balancers.
const POLL_SECONDS = 25;
const MIN_POLL_MS = 250;
const SUMMARY_LENGTH = 2000;

/** Builds the request anew for each sending, so that its facts are fresh. `ready` precedes a claim. */
export type Proposal = (ready?: DecisionAnswer) => DecisionRequest | Promise<DecisionRequest>;

export interface Patience {
  /** How long to wait for a reviewer. Default: until the request is answered or expires. */
  waitMs?: number;
  /** Aborting withdraws the request and closes its card. */
  signal?: AbortSignal;
  /** The call may have been asked, and edited, before: look at it before claiming it. */
  resuming?: boolean;
}

/** Asks without claiming: the answer is `ask` (with `ready` when it could be claimed now) or `deny`. */
export async function lookAhead(connection: Connection, propose: Proposal): Promise<DecisionAnswer> {
  return post(connection, { ...(await propose()), claim: false });
}

/**
 * Asks until the call is claimed or denied, or patience runs out. Only look-aheads wait, and only they
 * are aborted: dropping a claim in flight could leave a call claimed with nobody knowing it.
 */
export async function claim(
  connection: Connection,
  propose: Proposal,
  attempt: string,
  { waitMs = Number.POSITIVE_INFINITY, signal, resuming }: Patience,
): Promise<DecisionAnswer> {
  const deadline = Date.now() + waitMs;
  signal?.throwIfAborted();
  const tryClaim = async (ready?: DecisionAnswer): Promise<DecisionAnswer> =>
    post(connection, { ...(await propose(ready)), attempt });

  let answer = await (resuming ? lookAhead(connection, propose) : tryClaim());
  if (resuming && answer.ready) answer = await tryClaim(answer);
  while (answer.decision === "ask") {
    const { id } = answer;
    const reviewed = await awaitReview(connection, propose, answer, deadline, signal).catch(
      async (error: unknown) => {
        // If this fails too, the card expires by itself.
        if (signal?.aborted) await cancel(connection, id, "The agent stopped waiting").catch(() => {});
        throw error;
      },
    );
    if (reviewed.decision === "deny" || !reviewed.ready) return reviewed;
    answer = await tryClaim(reviewed);
  }
  return answer;
}

async function awaitReview(
  connection: Connection,
  propose: Proposal,
  pending: DecisionAnswer,
  deadline: number,
  signal: AbortSignal | undefined,
): Promise<DecisionAnswer> {
  let answer: DecisionAnswer = { ...pending, ready: false };
  while (Date.now() < deadline) {
    const started = Date.now();
    const seconds = Math.min(POLL_SECONDS, Math.ceil((deadline - started) / 1000));
    const body = { ...(await propose()), claim: false };
    try {
      answer = await post(connection, body, seconds, signal);
      if (answer.decision === "deny" || answer.ready) break;
    } catch (error) {
      // The request outlives an outage, so the wait does too, for as long as it could still be approved.
      const stillOpen = Date.now() < Date.parse(answer.expires_at ?? "");
      if (!isTransient(error) || !stillOpen) throw error;
    }
    await pause(Math.max(0, started + MIN_POLL_MS - Date.now()), { signal });
  }
  signal?.throwIfAborted();
  return answer;
}

async function post(
  connection: Connection,
  body: DecisionRequest,
  waitSeconds = 0,
  signal?: AbortSignal,
): Promise<DecisionAnswer> {
  const path = waitSeconds > 0 ? `/v1/decisions?wait=${waitSeconds}` : "/v1/decisions";
  const timeoutMs = connection.timeoutMs + waitSeconds * 1000;
  const answer = await connection.send<unknown>("POST", path, { body, timeoutMs, signal });
  if (isVerdict(answer, body)) return answer;
  throw new CountersignError(
    "bad_answer",
    "The Countersign URL answered with something that is not a verdict",
  );
}

function isVerdict(answer: unknown, asked: DecisionRequest): answer is DecisionAnswer {
  if (!isObject(answer) || typeof answer.id !== "string" || typeof answer.reason !== "string") return false;
  if (answer.decision !== "allow") return answer.decision === "ask" || answer.decision === "deny";
  return asked.claim !== false && answer.status === "claimed" && isObject(answer.args);
}

export function readRecord(connection: Connection, id: string): Promise<DecisionRecord> {
  return connection.send("GET", `/v1/decisions/${encodeURIComponent(id)}`);
}

export function report(
  connection: Connection,
  id: string,
  { outcome, summary }: ResultRequest,
): Promise<DecisionRecord> {
  // A tool's error can hold anything, and the service refuses text that Postgres cannot store.
  const storable = summary?.slice(0, SUMMARY_LENGTH).replaceAll("\0", "").toWellFormed();
  const body = { outcome, summary: storable || undefined };
  return connection.send("POST", `/v1/decisions/${encodeURIComponent(id)}/result`, { body });
}

export function cancel(connection: Connection, id: string, reason?: string): Promise<DecisionRecord> {
  return connection.send("POST", `/v1/decisions/${encodeURIComponent(id)}/cancel`, { body: { reason } });
}
