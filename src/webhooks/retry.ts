const HOUR_MS = 3_600_000;
export const GIVE_UP_AFTER_MS = 72 * HOUR_MS;

/**
 * How long to wait after the given number of failed attempts: two seconds, doubling up to an hour, less up to a
 * quarter by `luck` (0 to 1) so that a backlog does not return all at once. A receiver may ask for longer.
 */
export function retryDelay(attempts: number, luck: number, askedMs = 0): number {
  const backoff = Math.min(1000 * 2 ** attempts, HOUR_MS) * (1 - luck / 4);
  return Math.round(Math.max(backoff, Math.min(askedMs, HOUR_MS)));
}
