import type { KnownBlock } from "@slack/types";
import type { Call } from "../../approvals/call.ts";
import type { Entry } from "../../audit/entry.ts";
import type { Orm } from "../../db/database.ts";
import type { KillTarget } from "../../kills/kill.ts";
import { getKill, unreportedCalls } from "../../kills/queries.ts";
import { withinBytes } from "../fit.ts";
import { resumeButton } from "../on-call/buttons.ts";
import { halter, targetName } from "../on-call/order.ts";
import {
  context,
  cut,
  type Drawing,
  date,
  dateLeaf,
  leaf,
  line,
  mrkdwn,
  plain,
  plural,
  richText,
} from "../text.ts";

const MOST_UNREPORTED = 10;
const UNREPORTED_BYTES = 4000;
const LONGEST_REASON = 800;

const SCOPE_NAMES = {
  run: "a run",
  agent: "an agent",
  user: "a user's runs",
  tool: "a tool",
  all: "everything",
};

export async function drawKillNotice(orm: Orm, entry: Entry & { type: "kill_complete" }): Promise<Drawing> {
  const { data } = entry;
  // A kill's row is reused when its target is halted anew, which takes a resume first.
  const kill = await getKill(orm, entry.id ?? "");
  const inForce = kill && !kill.resumed ? kill : undefined;
  const who = kill ? halter(kill) : cut(data.name, 80);

  const title = inForce ? `⛔ Halted ${targetName(data)}` : `Halt lifted: ${targetName(data)}`;
  const blocks: KnownBlock[] = [
    richText(
      line(leaf(title, { bold: true })),
      line(leaf("Why: ", { bold: true }), cut(data.reason, LONGEST_REASON)),
      line(
        data.cancelled === 0 ? "No request was waiting." : `${plural(data.cancelled, "request")} cancelled.`,
      ),
    ),
    context(plain(`Halted by ${who}`), mrkdwn(date(kill?.at ?? Date.parse(entry.at)))),
  ];
  if (inForce) {
    const unreported = await unreportedCalls(orm, inForce, MOST_UNREPORTED + 1);
    blocks.push(drawUnreported(unreported, data), { type: "actions", elements: [resumeButton(inForce)] });
    return { text: `Halted ${SCOPE_NAMES[data.scope]}.`, blocks };
  }
  const resumed = kill?.resumed;
  const by = resumed
    ? [`✅ Resumed by ${cut(resumed.by.name, 80)}, `, dateLeaf(resumed.at)]
    : ["✅ Resumed since"];
  return {
    text: `The halt on ${SCOPE_NAMES[data.scope]} was lifted.`,
    blocks: [...blocks, richText(line(...by))],
  };
}

/** A halt cannot reach a tool that is already running, so on-call is told where to look. */
function drawUnreported(calls: readonly Call[], target: KillTarget): KnownBlock {
  if (calls.length === 0) return context(plain("Every call that was allowed has reported its result."));
  const items = calls.slice(0, MOST_UNREPORTED).map((call) => {
    const run =
      target.scope === "run" && target.target === call.runId ? "" : ` in run ${cut(call.runId, 60)}`;
    const where = ` ${cut(call.callId, 60)}${run}, allowed `;
    return line(leaf(call.tool, { code: true }, 60), where, dateLeaf(call.claim?.at ?? call.updatedAt));
  });
  const elements = withinBytes(items, UNREPORTED_BYTES);
  return richText(
    line(leaf("⚠️ Allowed earlier and no result reported, so these may still be running:", { bold: true })),
    { type: "rich_text_list", style: "bullet", elements },
    ...(calls.length > elements.length ? [line("There are more; these are the latest.")] : []),
  );
}

export function drawResumeNotice({ data, at }: Entry & { type: "resume" }): Drawing {
  return {
    text: `Resumed ${SCOPE_NAMES[data.scope]}.`,
    blocks: [
      richText(line(leaf(`✅ ${cut(data.name, 80)} resumed ${targetName(data)}`, { bold: true }))),
      context(mrkdwn(`${date(Date.parse(at))} · Cancelled requests stay cancelled.`)),
    ],
  };
}
