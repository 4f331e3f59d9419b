import { Refusal } from "../errors.ts";

export const DAY_MS = 86_400_000;
const UNIT_MS: Record<string, number> = { h: DAY_MS / 24, d: DAY_MS, w: 7 * DAY_MS };

/** The start of a period written as `12h`, `30d`, `4 weeks`, a date (UTC) or an ISO 8601 time with its zone. */
export function parseSince(text: string, now: number): number {
  const since = read(text.trim(), now);
  if (Number.isNaN(since)) {
    throw new Refusal(
      "invalid",
      "since must be a period such as 12h, 30d or 4w, or a date such as 2026-03-01",
    );
  }
  if (since > now) throw new Refusal("invalid", "since is in the future");
  return Math.max(since, 0);
}

function read(text: string, now: number): number {
  const [, count, unit] = /^(\d{1,6}) ?(h|hours?|d|days?|w|weeks?)$/i.exec(text) ?? [];
  if (unit) return now - Number(count) * (UNIT_MS[unit.charAt(0).toLowerCase()] ?? Number.NaN);
  const day = /^(\d{4}-\d\d-\d\d)(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/.exec(text)?.[1];
  // `Date.parse` would read 30 February as a day in March.
  const isRealDay = day !== undefined && new Date(day).toJSON()?.startsWith(day);
  return isRealDay ? Date.parse(text) : Number.NaN;
}
