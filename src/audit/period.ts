import { Refusal } from "../errors.ts";
import { parseSince } from "../stats/since.ts";

/** One end of a period, written as `12h` or `30d` ago, a date (UTC) or a time with its zone, as entries write it. */
export function parseInstant(name: string, text: string | undefined, now: number): string | undefined {
  if (text === undefined) return undefined;
  // A date may lie in the future: `until` often does.
  const isDate = /^\s*\d{4}-/.test(text);
  try {
    return new Date(parseSince(text, isDate ? Number.POSITIVE_INFINITY : now)).toISOString();
  } catch {
    throw new Refusal(
      "invalid",
      `${name} must be a period such as 12h or 30d, a date such as 2026-03-01, or a time such as 2026-03-01T09:30:00Z`,
    );
  }
}
