import type { KnownBlock } from "@slack/types";
import { and, asc, gt, sql } from "drizzle-orm";
import type { Entry, EntryData } from "../../audit/entry.ts";
import { type Amounts, formatMeasure, MEASURES } from "../../budgets/meter.ts";
import { getMeter } from "../../budgets/queries.ts";
import type { Orm } from "../../db/database.ts";
import { auditEntries } from "../../ledger/schema.ts";
import { grantButton } from "../on-call/buttons.ts";
import { context, cut, type Drawing, date, dateLeaf, leaf, line, listed, mrkdwn, richText } from "../text.ts";

type Grant = Extract<Entry, { type: "budget_grant" }>;

export async function drawBudgetNotice(orm: Orm, entry: Entry & { type: "budget_stop" }): Promise<Drawing> {
  const { data, seq } = entry;
  const meter = await getMeter(orm, data.meter);
  const isSpent = meter?.stop?.seq === seq;
  const title = `${isSpent ? "💸 " : ""}Out of budget: ${spender(entry.agent ?? "an agent", data)}`;
  const summary = richText(line(leaf(title, { bold: true })), line(cut(data.reason, 600)));
  const when = date(Date.parse(entry.at));

  if (isSpent) {
    const blocks: KnownBlock[] = [
      summary,
      context(
        mrkdwn(
          `Stopped ${when}. Its steps and tool calls are denied until it gets more: the same allowance again.`,
        ),
      ),
      { type: "actions", elements: [grantButton({ meter: data.meter, stop: seq })] },
    ];
    return { text: "An agent has run out of budget.", blocks };
  }
  const grant = await grantAfter(orm, seq);
  const outcome = grant
    ? line(
        `✅ ${cut(grant.data.name, 80)} granted ${listAmounts(grant.data.granted)} more, `,
        dateLeaf(Date.parse(grant.at)),
      )
    : line("This stop is no longer in force.");
  return {
    text: "An agent that ran out of budget can go on.",
    blocks: [summary, context(mrkdwn(`Stopped ${when}`)), richText(outcome)],
  };
}

function spender(agent: string, { kind, subject = "" }: EntryData["budget_stop"]): string {
  if (kind === "run") return `run ${subject} of ${agent}`;
  return kind === "perDay" ? `${agent}, for the day` : `${agent}, for user ${subject} for the day`;
}

function listAmounts(amounts: Amounts): string {
  const given = MEASURES.filter((measure) => amounts[measure] !== undefined);
  return listed(given.map((measure) => formatMeasure(measure, amounts[measure])));
}

/** The grant that answered a stop. Quotes inside an entry's strings are escaped, so no value can match. */
async function grantAfter(orm: Orm, stop: number): Promise<Grant | undefined> {
  const isGrant = sql`notable and entry like '%"type":"budget_grant"%' and entry ~ ${`"stop":${stop}[,}]`}`;
  const rows = await orm
    .select({ entry: auditEntries.entry })
    .from(auditEntries)
    .where(and(gt(auditEntries.seq, stop), isGrant))
    .orderBy(asc(auditEntries.seq))
    .limit(1);
  return rows.map((row) => JSON.parse(row.entry) as Entry).find((entry) => entry.type === "budget_grant");
}
