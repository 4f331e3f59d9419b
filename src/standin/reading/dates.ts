import type { Reader } from "./spans.ts";

const DAY_MS = 86_400_000;

const FORMATS: Record<string, Intl.DateTimeFormatOptions> = {
  date: { dateStyle: "long" },
  date_short: { dateStyle: "medium" },
  date_long: { dateStyle: "full" },
  date_num: { year: "numeric", month: "2-digit", day: "2-digit" },
  time: { timeStyle: "short" },
  time_secs: { timeStyle: "medium" },
};

// Building a formatter costs far more than using one.
const formatters = new Map<string, Intl.DateTimeFormat>();

function format(token: string, at: number, timeZone: string): string {
  const key = `${token} ${timeZone}`;
  const locale = token === "date_num" ? "en-CA" : "en-US";
  const formatter = formatters.get(key) ?? new Intl.DateTimeFormat(locale, { ...FORMATS[token], timeZone });
  formatters.set(key, formatter);
  return formatter.format(at).replaceAll("\u202f", " ");
}

const relative = new Intl.RelativeTimeFormat("en-US");
const UNITS = [
  ["day", DAY_MS],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

function ago(elapsed: number): string {
  const [unit, size] = UNITS.find(([, length]) => Math.abs(elapsed) >= length) ?? ["second", 1000];
  return relative.format(-Math.round(elapsed / size), unit);
}

function nearbyDay(at: number, { now, timeZone }: Reader): string | undefined {
  const day = format("date_num", at, timeZone);
  return ["yesterday", "today", "tomorrow"].find(
    (_, index) => format("date_num", now + (index - 1) * DAY_MS, timeZone) === day,
  );
}

/** Fills in Slack's date tokens. Undefined where Slack would show the fallback instead. */
export function formatDate(seconds: number, template: string, reader: Reader): string | undefined {
  const at = seconds * 1000;
  if (!Number.isInteger(seconds) || Number.isNaN(new Date(at).getTime())) return undefined;
  let understood = true;
  const text = template.replace(/\{(\w+?)(_pretty)?\}/g, (_, token: string, pretty?: string) => {
    if (token === "ago") return ago(reader.now - at);
    understood &&= Object.hasOwn(FORMATS, token);
    if (!understood) return "";
    return (pretty && nearbyDay(at, reader)) || format(token, at, reader.timeZone);
  });
  return understood ? text : undefined;
}
