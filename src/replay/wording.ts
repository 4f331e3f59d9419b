import type { Difference, ReplayReport } from "./replay.ts";
import type { Ruling } from "./ruling.ts";

function calls(count: number): string {
  return `${count.toLocaleString("en-US")} call${count === 1 ? "" : "s"}`;
}

function label({ effect, reviews }: Ruling): string {
  return reviews.length > 0 ? `${effect} (${reviews.join(", ")})` : effect;
}

function heading({ tool, before, after, changed }: Difference): string {
  return changed
    ? `${tool}: ${label(before)} → ${label(after)}`
    : `${tool}: still ${label(after)}, but unsure`;
}

/** The change that most needs a second look: people stopped or corrected this call, and now nobody would. */
function overrulesPeople({ after, answer }: Difference): boolean {
  return after.effect === "allow" && (answer === "rejected" || answer === "edited");
}

function describe(difference: Difference): string[] {
  const { seq, at, agent, run_id, call_id, summary, before, after, changed, answer, doubts } = difference;
  return [
    `  ${summary}  [entry ${seq}, ${at.slice(0, 16)}Z, ${agent} ${run_id} ${call_id}]`,
    ...(changed
      ? [`    was: ${before.reason}${answer ? ` (then ${answer})` : ""}`, `    now: ${after.reason}`]
      : []),
    ...doubts.map((doubt) => `    unsure: ${doubt}`),
  ];
}

/** The report as lines of plain text, with at most `examples` calls for each kind of change. */
export function reportLines({ replayed, skipped, differences }: ReplayReport, examples: number): string[] {
  const groups = new Map<string, Difference[]>();
  const urgency = (difference: Difference): number =>
    Number(overrulesPeople(difference)) + Number(difference.changed);
  for (const difference of differences.toSorted((a, b) => urgency(b) - urgency(a))) {
    const group = groups.get(heading(difference)) ?? [];
    groups.set(heading(difference), group);
    group.push(difference);
  }

  const lines = [...groups].flatMap(([title, group]) => [
    `${title}: ${calls(group.length)}`,
    ...group.slice(0, examples).flatMap(describe),
    ...(group.length > examples ? [`  … and ${group.length - examples} more`] : []),
    "",
  ]);
  const changed = differences.filter((difference) => difference.changed).length;
  const unsure = differences.filter((difference) => difference.doubts.length > 0).length;
  const overruled = differences.filter(overrulesPeople).length;
  lines.push(
    `Replayed ${calls(replayed)}: ${changed} would change${unsure > 0 ? `, and replay is unsure of ${unsure}` : ""}.`,
  );
  if (overruled > 0)
    lines.push(`Warning: ${calls(overruled)} that a reviewer rejected or edited would run unasked.`);
  if (skipped > 0)
    lines.push(
      `Left out ${calls(skipped)} denied by a kill, a budget, the guard, a cap or an earlier rejection.`,
    );
  return lines;
}
