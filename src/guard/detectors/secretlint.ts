import type { Detector, Finder, Range } from "./detector.ts";

/**
 * The recommended rules that are used. Of the others, filter-comments lets the text switch scanning off,
 * gcp reads files, and the rest have wider patterns in this folder (the aws rule also reports a range
 * that stops short of the secret).
 */
const RULES = ["slack", "npm", "shopify", "linear", "1password"];

/** The part of a rule's interface that these rules use. */
interface Rule {
  create(
    context: { createTranslator(): () => string; report(found: { range: Range }): void },
    options: object,
  ): { file(source: { content: string; filePath: string }): void };
}

/**
 * The rules run without secretlint's core, whose profiler cannot be switched off and keeps an entry for
 * every scan. No message is built either, since messages quote the secret.
 */
async function load(): Promise<Finder> {
  const preset = await import("@secretlint/secretlint-rule-preset-recommend");
  const rules = RULES.map((name) => {
    const rule = preset.rules.find(({ meta }) => meta.id === `@secretlint/secretlint-rule-${name}`);
    if (!rule) throw new Error(`The installed secretlint has no ${name} rule`);
    return rule as unknown as Rule;
  });
  return function* (content) {
    for (const rule of rules) {
      const ranges: Range[] = [];
      const report = ({ range }: { range: Range }): void => void ranges.push(range);
      rule.create({ createTranslator: () => () => "", report }, {}).file({ content, filePath: "text" });
      // The Slack rule also takes "xoxo-love-you".
      yield* ranges.map((range) => (/^xoxo[a-z-]*$/.test(content.slice(...range)) ? null : range));
      yield null;
    }
  };
}

export const secretlint: Detector = {
  entity: "api_key",
  hint: /xox[bpaor]-|xapp-|\.[Cc][Oo][Mm]\/[Ss][Ee][Rr][Vv]|npm_|shp(?:pa|ca|at|ss)_|lin_api_|ops_ey/,
  shortest: 8,
  load,
};
