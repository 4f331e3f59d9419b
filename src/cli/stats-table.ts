import type { Figures, Report } from "../stats/report.ts";
import { count, percent, timeToAnswer } from "../stats/wording.ts";
import { printable } from "./terminal.ts";

const HEADINGS = [
  "TOOL / RULE",
  "CALLS",
  "DENIED",
  "ASKED",
  "APPROVED",
  "EDITED",
  "REJECTED",
  "EXPIRED",
  "MEDIAN",
  "P95",
];
const LONGEST_NAME = 48;

/** A report as lines for `say`. */
export function reportLines(report: Report): string[] {
  const since = `${report.since.slice(0, 16).replace("T", " ")} UTC`;
  if (report.tools.length === 0) return [`No tool calls since ${since}.`];
  const rows = report.tools.flatMap((tool) => [
    [name(tool.tool), count(tool.calls), count(tool.denied), ...cells(tool)],
    ...report.rules
      .filter((rule) => rule.tool === tool.tool)
      .map((rule) => [
        `  ${name(rule.review === "default" ? rule.rule : `${rule.review}: ${rule.rule}`)}`,
        "",
        "",
        ...cells(rule),
      ]),
  ]);
  const advice = report.advice.map(({ tool, text }) => `- ${tool}: ${text}`);
  return [
    `Since ${since}${report.truncated ? " (shortened: the period holds too many requests)" : ""}`,
    "",
    ...aligned([HEADINGS, ...rows]),
    "",
    ...(advice.length > 0
      ? ["Advice (nothing was changed):", ...advice]
      : ["No advice: no clear pattern in enough requests."]),
  ];
}

/** Escaped before it is measured, so that the columns line up. */
function name(text: string): string {
  const characters = [...printable(text)];
  return characters.length > LONGEST_NAME
    ? `${characters.slice(0, LONGEST_NAME - 1).join("")}…`
    : characters.join("");
}

function cells(figures: Figures): string[] {
  const rates = [figures.approval_rate, figures.edit_rate, figures.rejection_rate, figures.expiry_rate];
  return [
    count(figures.asked),
    ...rates.map(percent),
    ...[figures.median_seconds, figures.p95_seconds].map(timeToAnswer),
  ];
}

function aligned(rows: string[][]): string[] {
  const widths = HEADINGS.map((_heading, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) =>
        column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0),
      )
      .join("  "),
  );
}
