import type { KnownBlock } from "@slack/types";
import { Refusal } from "../../errors.ts";
import type { SlackContext } from "../context.ts";
import { type Drawing, leaf, line, richText } from "../text.ts";

/** What the person who gave an order is told, in private. */
export interface Answer {
  /** Whether what they asked for is now so. */
  done: boolean;
  /** The outcome at a glance. It is also the notification, so it holds no foreign text. */
  lead: string;
  detail: string;
  blocks?: KnownBlock[];
}

/** How an order's failure is worded. */
export interface Wording {
  /** As `ctx.report` takes it. */
  doing: string;
  refused: string;
  /** For when Postgres did not answer: the order may have been committed, but nobody may count on that. */
  unconfirmed: string;
  slow: string;
}

export const HALTING: Wording = {
  doing: "halt an agent",
  refused: "Nothing was halted.",
  unconfirmed: "NOT halted.",
  slow: "NOT halted yet.",
};
export const RESUMING: Wording = {
  doing: "resume an agent",
  refused: "Nothing was resumed.",
  unconfirmed: "NOT resumed.",
  slow: "NOT resumed yet.",
};
export const GRANTING: Wording = {
  doing: "grant more budget",
  refused: "Nothing was granted.",
  unconfirmed: "NOT granted.",
  slow: "NOT granted yet.",
};
export const SHOWING: Wording = {
  doing: "show what is halted",
  refused: "This cannot be shown.",
  unconfirmed: "This cannot be shown just now.",
  slow: "One moment.",
};

/** Turns whatever `work` throws into an answer. */
export async function answerOf<T>(
  ctx: SlackContext,
  wording: Wording,
  work: () => Promise<T>,
): Promise<T | Answer> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal && error.extensions.code === "replayed") {
      return { done: true, lead: "Already handled.", detail: "This request arrived twice and counted once." };
    }
    if (error instanceof Refusal && error.kind !== "unavailable") {
      return { done: false, lead: wording.refused, detail: error.message };
    }
    ctx.report(error, wording.doing);
    const detail = "The database did not answer. Try again; agents get no calls allowed while it is away.";
    return { done: false, lead: wording.unconfirmed, detail };
  }
}

export function stillWorking(wording: Wording): Answer {
  return {
    done: false,
    lead: wording.slow,
    detail: "This is taking longer than usual. The outcome follows here.",
  };
}

export function sentenceOf({ lead, detail }: Answer): string {
  return `${lead} ${detail}`;
}

export function drawAnswer({ lead, detail, blocks = [] }: Answer): Drawing {
  return { text: lead, blocks: [richText(line(leaf(lead, { bold: true }), " ", detail)), ...blocks] };
}
