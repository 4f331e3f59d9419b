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
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** One line for Slack, which has no tables. */
export function describeFigures(figures: Figures): string {
  const parts = [`${count(figures.asked)} asked`];
  if (figures.approval_rate !== null) {
    parts.push(
      `${percent(figures.approval_rate)} approved, ${percent(figures.edit_rate)} edited, ` +
        `${percent(figures.rejection_rate)} rejected, ${percent(figures.expiry_rate)} expired`,
    );
  }
  if (figures.median_seconds !== null) {
    parts.push(`median ${timeToAnswer(figures.median_seconds)}, p95 ${timeToAnswer(figures.p95_seconds)}`);
  }
  return parts.join(" · ");
}
