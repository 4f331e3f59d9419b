import type { Policy } from "../policy/types.ts";
import type { Core } from "../service/core.ts";
import { advise } from "./advice.ts";
import { figuresByRule, figuresOf, groupBy } from "./figures.ts";
import { askedSamples, unaskedVolumes } from "./queries.ts";
import type { Report, Volume } from "./report.ts";
import type { Sample } from "./sample.ts";

/** Bounds the memory that one report takes. */
const MOST_REQUESTS = 100_000;

export async function gatherReport(core: Core, from: number, limit: number = MOST_REQUESTS): Promise<Report> {
  const policy = core.policy();
  const until = core.now();
  const samples = await askedSamples(core.db.orm, { since: from, limit: limit + 1 });
  const truncated = samples.length > limit;
  if (truncated) samples.pop();
  const since = truncated ? (samples.at(-1)?.createdAt ?? from) : from;
  const volumes = await unaskedVolumes(core.db.orm, since, [...policy.tools.keys()]);
  return {
    since: new Date(since).toISOString(),
    until: new Date(until).toISOString(),
    truncated,
    tools: figuresByTool(samples, volumes),
    ...tuningOf(policy, samples),
  };
}

/** The part of a report that needs only the requests that people were asked about. */
export type Tuning = Pick<Report, "rules" | "advice">;

export function tuningOf(policy: Policy, samples: readonly Sample[]): Tuning {
  const byTool = groupBy(samples, (sample) => [sample.tool]);
  return {
    rules: [...byTool].flatMap(([tool, group]) => figuresByRule(tool, group)),
    advice: advise(policy, samples),
  };
}

/** Those that take most of people's time come first. */
function figuresByTool(samples: readonly Sample[], volumes: readonly Volume[]): Report["tools"] {
  const asked = groupBy(samples, (sample) => [sample.tool]);
  const unasked = new Map(volumes.map((volume) => [volume.tool, volume]));
  return [...new Set([...asked.keys(), ...unasked.keys()])]
    .map((tool) => {
      const figures = figuresOf(asked.get(tool) ?? []);
      const { allowed = 0, denied = 0 } = unasked.get(tool) ?? {};
      return { tool, calls: allowed + denied + figures.asked, allowed, denied, ...figures };
    })
    .sort((a, b) => b.asked - a.asked || b.calls - a.calls || a.tool.localeCompare(b.tool));
}
