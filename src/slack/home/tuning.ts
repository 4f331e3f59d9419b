import { askedSamples } from "../../stats/queries.ts";
import { DAY_MS } from "../../stats/since.ts";
import { type Tuning, tuningOf } from "../../stats/stats.ts";
import type { SlackContext } from "../context.ts";

export const TUNING_DAYS = 30;
export const TUNING_REQUESTS = 10_000;

/** Figures are kept this many times as long as they took to work out, which bounds their share of the load. */
const KEEP_FACTOR = 200;

export type HomeTuning = Tuning & { truncated: boolean };

/**
 * Returns the function that gives the latest figures without waiting for them. Working them out reads
 * thousands of requests, so that happens in the background, and `onChange` tells when they differ.
 */
export function keepTuning(ctx: SlackContext, onChange: () => void): () => HomeTuning | undefined {
  const { core } = ctx;
  let latest: HomeTuning | undefined;
  let staleAt = 0;

  async function renew(): Promise<void> {
    const started = performance.now();
    staleAt = Number.POSITIVE_INFINITY;
    try {
      const query = { since: core.now() - TUNING_DAYS * DAY_MS, limit: TUNING_REQUESTS, endedOnly: true };
      const samples = await askedSamples(core.db.orm, query);
      const before = JSON.stringify(latest);
      latest = { ...tuningOf(core.policy(), samples), truncated: samples.length === TUNING_REQUESTS };
      if (JSON.stringify(latest) !== before) onChange();
    } catch (error) {
      ctx.report(error, "work out tuning figures");
    }
    staleAt = core.now() + Math.min((performance.now() - started) * KEEP_FACTOR, DAY_MS / 24);
  }

  return () => {
    if (core.now() >= staleAt) void renew();
    return latest;
  };
}
