import type { KnownBlock, RichTextList } from "@slack/types";
import { withinBytes } from "../slack/fit.ts";
import { context, cut, leaf, line, plain, plural, richText } from "../slack/text.ts";
import { MIN_SAMPLE } from "./sample.ts";
import type { Tuning } from "./stats.ts";
import { describeFigures } from "./wording.ts";

const MOST_ADVICE = 5;
const MOST_RULES = 8;
const BYTES_EACH = 4200;

/** Advice first, then the busiest rules: at most three blocks, for App Home and the digest. */
export function drawTuning({ rules, advice }: Tuning): KnownBlock[] {
  const suggestions = advice
    .slice(0, MOST_ADVICE)
    .map(({ tool, text }) => line(`${cut(tool, 80)}: `, leaf(text, undefined, 900)));
  const rows = rules
    .toSorted((a, b) => b.asked - a.asked)
    .slice(0, MOST_RULES)
    .map((row) =>
      line(
        leaf(row.tool, undefined, 80),
        " ",
        leaf(row.rule, { code: true }, 80),
        "\n",
        describeFigures(row),
      ),
    );
  const shownAdvice = withinBytes(suggestions, BYTES_EACH);
  const shownRows = withinBytes(rows, BYTES_EACH);

  const hidden = advice.length - shownAdvice.length + rules.length - shownRows.length;
  const note = [
    advice.length === 0
      ? `No advice: it takes a clear pattern in at least ${MIN_SAMPLE} requests.`
      : "Advice never changes the policy.",
    ...(hidden > 0 ? [`countersign stats has ${plural(hidden, "more line")}.`] : []),
  ];
  return [
    ...titled("💡 Advice", shownAdvice),
    ...titled("By tool and rule", shownRows),
    context(plain(note.join(" "))),
  ];
}

function titled(title: string, elements: RichTextList["elements"]): KnownBlock[] {
  if (elements.length === 0) return [];
  return [richText(line(leaf(title, { bold: true })), { type: "rich_text_list", style: "bullet", elements })];
}
