import { inline } from "../policy/format.ts";
import type { Policy, Tool } from "../policy/types.ts";
import { figuresByRule, figuresOf, groupBy, settledOf } from "./figures.ts";
import type { Advice } from "./report.ts";
import { MIN_SAMPLE, type Sample } from "./sample.ts";
import { thresholdAdvice } from "./threshold.ts";
import { count, percent, timeToAnswer } from "./wording.ts";

/** From this share on, rejections, edits or expiries are a pattern. */
const OFTEN = 0.25;

/** Dropping a review altogether takes more evidence than moving a threshold. */
const MIN_SAMPLE_TO_DROP = 100;

const MOST_EXAMPLES = 3;

/** Each piece rests on one review's requests, so it can be shown to that review's people. */
export function advise(policy: Policy, samples: readonly Sample[]): Advice[] {
  return [...groupBy(samples, (sample) => [sample.tool])].flatMap(([name, ofTool]) => {
    const tool = policy.tools.get(name);
    if (!tool) return [];
    const byReview = groupBy(ofTool, (sample) => sample.asks.map((ask) => ask.review));
    return [...byReview].flatMap(([review, group]) => [
      ...troubles(name, review, group),
      ...thresholdAdvice(tool, review, group),
      ...rubberStamps(tool, review, group),
    ]);
  });
}

function troubles(tool: string, review: string, samples: readonly Sample[]): Advice[] {
  const figures = figuresOf(samples);
  const sample = settledOf(figures);
  if (sample < MIN_SAMPLE) return [];
  const advice: Advice[] = [];
  const ifOften = (kind: Advice["kind"], rate: number | null, rest: () => string): void => {
    if (rate === null || rate < OFTEN) return;
    advice.push({
      kind,
      tool,
      review,
      sample,
      text: `${percent(rate)} of ${count(sample)} requests ${rest()}`,
    });
  };

  ifOften("often_rejected", figures.rejection_rate, () => {
    const reasons = commonest(samples.flatMap(({ objection }) => objection ?? []));
    return `were rejected, most often for: ${reasons}. Fix the agent, or deny these calls by rule.`;
  });
  ifOften("often_edited", figures.edit_rate, () => {
    const fields = commonest(samples.flatMap((one) => (one.outcome === "edited" ? one.editedFields : [])));
    return `were edited, most often in: ${fields}. Fix how the agent chooses these values.`;
  });
  ifOften("often_expired", figures.expiry_rate, () => {
    const slowest =
      figures.p95_seconds === null
        ? ""
        : ` (95% of answers came within ${timeToAnswer(figures.p95_seconds)})`;
    return `expired unanswered${slowest}. Give review ${review} more people, remind_after, escalate or a longer expires_after.`;
  });
  return advice;
}

/** Such as `"wrong order" (12), "duplicate" (5)`. Case, spacing and a final stop make no difference. */
function commonest(texts: readonly string[]): string {
  const groups = groupBy(texts, (text) => [
    text
      .toLowerCase()
      .replace(/[\s.!]+/g, " ")
      .trim(),
  ]);
  return [...groups.values()]
    .slice(0, MOST_EXAMPLES)
    .map((group) => `"${inline(group[0] ?? "").trim()}" (${count(group.length)})`)
    .join(", ");
}

/** Rules whose every request was waved through. A destructive tool is worth asking about all the same. */
function rubberStamps(tool: Tool, review: string, samples: readonly Sample[]): Advice[] {
  if (tool.risk === "destructive" || tool.risk === "money") return [];
  const isInForce = (label: string): boolean =>
    label === "risk" || label === "otherwise"
      ? tool.otherwise !== "allow"
      : tool.rules.some((rule) => rule.effect === "ask" && rule.label === label);
  return figuresByRule(tool.name, samples)
    .filter((row) => row.review === review && isInForce(row.rule))
    .filter((row) => row.approved >= MIN_SAMPLE_TO_DROP && row.edited + row.rejected === 0)
    .map(({ rule, approved }) => ({
      kind: "always_approved",
      tool: tool.name,
      review,
      rule,
      sample: approved,
      text: `All ${count(approved)} answered requests under "${inline(rule)}" were approved unchanged. Consider allowing the usual case by rule.`,
    }));
}
