import type { Figures } from "./report.ts";

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

/** Never rounds to 0% or 100%, which would claim that there was no exception. */
export function percent(rate: number | null): string {
  if (rate === null) return "-";
  if (rate > 0 && rate < 0.01) return "<1%";
  return rate > 0.99 && rate < 1 ? ">99%" : `${Math.round(rate * 100)}%`;
}

export function timeToAnswer(seconds: number | null): string {
  if (seconds === null) return "-";
  if (seconds < 120) return `${Math.ceil(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** For Slack, which has no tables. Rates of nothing are left out. */
export function describeFigures(figures: Figures): string {
  const rates: [number | null, string][] = [
    [figures.approval_rate, "approved"],
    [figures.edit_rate, "edited"],
    [figures.rejection_rate, "rejected"],
    [figures.expiry_rate, "expired"],
  ];
  const outcomes = rates.filter(([rate]) => rate).map(([rate, word]) => `${percent(rate)} ${word}`);
  const volume = [`${count(figures.asked)} asked`, ...outcomes].join(" · ");
  if (figures.median_seconds === null) return volume;
  return `${volume}\nHalf answered within ${timeToAnswer(figures.median_seconds)}, 95% within ${timeToAnswer(figures.p95_seconds)}`;
}
