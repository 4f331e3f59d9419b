import type { KnownBlock } from "@slack/types";
import { type Call, currentArgs, type Person } from "../../approvals/call.ts";
import { conflictOfInterest } from "../../approvals/reviewers.ts";
import { summarize } from "../../policy/describe.ts";
import type { Policy } from "../../policy/types.ts";
import { detailsButton, reviewButtons } from "../card/buttons.ts";
import { context, cut, date, leaf, line, mrkdwn, plain, richText } from "../text.ts";

/** Four blocks a request: enough to judge a plain one. Details has the rest. */
export function drawWaiting(policy: Policy, call: Call, person: Person): KnownBlock[] {
  const args = currentArgs(call);
  const summary = summarize(policy, {
    agent: call.agent,
    tool: call.tool,
    user: call.user,
    args,
    facts: call.facts ?? {},
  });
  const why = (call.approval?.asks ?? []).map((ask) => ask.reason).join("; ");
  const times = `Asked ${date(call.createdAt, "{ago}")} · expires ${date(call.deadline ?? call.createdAt)}`;
  return [
    richText(
      line(leaf(summary, { bold: true }, 300)),
      ...(why === "" ? [] : [line(leaf(`Why: ${why}`, undefined, 400))]),
      ...notesOn(call, person).map((note) => line(leaf(note, undefined, 300))),
    ),
    context(plain(`${cut(call.agent, 60)} · run ${cut(call.runId, 60)}`), mrkdwn(times)),
    { type: "actions", elements: [...reviewButtons(policy, call), detailsButton(call)] },
    { type: "divider" },
  ];
}

function notesOn(call: Call, person: Person): string[] {
  const { editedBy, votes = [] } = call.approval ?? {};
  const conflict = conflictOfInterest(call, person);
  return [
    ...(editedBy ? [`✏️ Edited by ${editedBy.name}`] : []),
    ...(votes.length > 0 ? [`Approved so far by ${votes.map((vote) => vote.name).join(", ")}`] : []),
    ...(call.findings?.length ? ["⚠️ The guard flagged this call. Read Details first."] : []),
    ...(conflict ? [conflict] : []),
  ];
}
