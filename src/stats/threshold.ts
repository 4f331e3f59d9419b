import { MILLION } from "../policy/amounts.ts";
import { formatValue } from "../policy/format.ts";
import type { Field, Tool } from "../policy/types.ts";
import type { Advice } from "./report.ts";
import { MIN_SAMPLE, type Sample } from "./sample.ts";
import { count, percent } from "./wording.ts";

/** A suggested value needs this many approvals in the fifth below it, so that no outlier sets it. */
const NEARBY_APPROVALS = 5;
const NEARBY = 0.8;

/** A smaller saving is not worth loosening a policy for. */
const LEAST_SAVING = 0.1;

/** One `ask_above` that asks about an argument: its own, or that of a limit that sums it. */
type Threshold = { rule: string; value: number; limit?: string };

/** `level` is the lowest `ask_above` under which none of the thresholds would have asked. */
type Point = { level: number; sample: Sample; hasOtherCause: boolean };

/** For each numeric argument, a higher `ask_above` below which reviewers have objected to nothing. */
export function thresholdAdvice(tool: Tool, review: string, samples: readonly Sample[]): Advice[] {
  const ended = samples.filter((sample) => sample.outcome !== "pending");
  return [...(tool.args ?? [])].flatMap(([name, field]): Advice[] => {
    const thresholds = thresholdsOn(tool, review, name, field);
    const points = ended.flatMap((sample) => pointOf(sample, name, thresholds) ?? []);
    const value = highestSafeValue(points);
    if (value === undefined) return [];

    const below = points.filter((point) => point.level <= value);
    const approved = below.filter((point) => point.sample.outcome === "approved").length;
    const saving = below.filter((point) => !point.hasOtherCause).length / ended.length;
    if (approved < MIN_SAMPLE || saving < LEAST_SAVING) return [];

    const raised = thresholds.filter((threshold) => threshold.value < value);
    const places = raised.map(({ limit }) => (limit === undefined ? name : `the limit "${limit}"`));
    const text =
      `All ${count(approved)} answered requests with ${name} up to ${formatValue(field, value)} were approved ` +
      `unchanged; ask_above: ${value} on ${places.join(" and on ")} would remove ${percent(saving)} of cards.`;
    const rule = raised[0]?.rule;
    return [
      { kind: "raise_threshold", tool: tool.name, review, rule, sample: approved, text, ask_above: value },
    ];
  });
}

function thresholdsOn(tool: Tool, review: string, name: string, field: Field): Threshold[] {
  const thresholds: Threshold[] = [];
  if (field.askAbove !== undefined && tool.review === review) {
    thresholds.push({ rule: `${field.label}.ask_above`, value: field.askAbove });
  }
  for (const limit of tool.limits) {
    if (limit.field !== name || limit.review !== review || typeof limit.askAbove !== "bigint") continue;
    thresholds.push({
      rule: `limit: ${limit.name}`,
      value: Number(limit.askAbove) / Number(MILLION),
      limit: limit.name,
    });
  }
  return thresholds;
}

/** Undefined unless today's thresholds would ask about it: one may have been raised since. */
function pointOf(sample: Sample, argument: string, thresholds: readonly Threshold[]): Point | undefined {
  const amount = sample.amounts.find(([name]) => name === argument)?.[1];
  if (amount === undefined) return undefined;
  // An edit or a rejection replaces the hold, and the amount proposed is the least that the total was.
  const totals = isObjection(sample) ? [] : sample.totals;
  const levelUnder = ({ limit }: Threshold): number =>
    Math.max(amount, totals.find(([name]) => name === limit)?.[1] ?? 0);
  const asked = thresholds.filter(({ rule }) => sample.asks.some((ask) => ask.rule === rule));
  if (asked.length === 0) return undefined;
  if (!isObjection(sample) && asked.every((threshold) => levelUnder(threshold) <= threshold.value))
    return undefined;
  return {
    level: Math.max(...asked.map(levelUnder)),
    sample,
    hasOtherCause: sample.asks.length > asked.length,
  };
}

function isObjection({ outcome, editedFields }: Sample): boolean {
  return outcome === "rejected" || editedFields.length > 0;
}

/** The highest round figure with approvals just under it and no edit or rejection at or under it. */
function highestSafeValue(points: readonly Point[]): number | undefined {
  const firstObjection = points
    .filter((point) => isObjection(point.sample))
    .reduce((lowest, point) => Math.min(lowest, point.level), Number.POSITIVE_INFINITY);
  const approved = points
    .filter((point) => point.sample.outcome === "approved" && point.level > 0 && point.level < firstObjection)
    .map((point) => point.level);
  const candidates = [...new Set(approved.map(roundDown))].sort((a, b) => b - a);
  return candidates.find(
    (value) =>
      approved.filter((level) => level <= value && level >= value * NEARBY).length >= NEARBY_APPROVALS,
  );
}

/** To two significant digits. */
function roundDown(value: number): number {
  const [digits = "", exponent = ""] = value.toExponential().split("e");
  return Number(`${digits.slice(0, 3)}e${exponent}`);
}
