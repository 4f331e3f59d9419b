export interface Limit {
  key: string;
  calls: number;
  windowMs: number;
}

/** Sliding windows: a whole window's calls may come in one burst. Refused calls do not count. */
export class RateLimiter {
  private readonly calls = new Map<string, number[]>();

  /** Counts the call and returns 0, or returns the seconds until every limit has room for it. */
  take(limits: Limit[], now: number): number {
    const waits = limits.map(({ key, calls, windowMs }) => {
      const oldest = this.calls.get(key)?.at(-calls);
      return oldest === undefined ? 0 : oldest + windowMs - now;
    });
    const wait = Math.max(0, ...waits);
    if (wait > 0) return Math.ceil(wait / 1000);
    for (const { key, calls } of limits)
      this.calls.set(key, [...(this.calls.get(key) ?? []), now].slice(-calls));
    return 0;
  }
}
