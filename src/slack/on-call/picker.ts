import type { App, ViewOutput } from "@slack/bolt";
import type { KnownBlock, ModalView, PlainTextOption } from "@slack/types";
import { LIMITS } from "../../api/limits.ts";
import type { KillTarget } from "../../kills/kill.ts";
import type { ActiveRun } from "../../runs/queries.ts";
import { actorOf, type SlackContext } from "../context.ts";
import { acknowledged, inTime } from "../interaction/acknowledge.ts";
import { noticeView, tellInModal } from "../interaction/reply.ts";
import { context, plain } from "../text.ts";
import { authorize, TO_HALT } from "./access.ts";
import { describeActivity, recentRuns } from "./activity.ts";
import { type Answer, answerOf, HALTING, sentenceOf, stillWorking } from "./answer.ts";
import { halt } from "./halt.ts";
import { decodeOrder, encodeOrder } from "./order.ts";

const PICKER = "halt_picker";
const TITLE = "Halt agents";

/** Slack allows a select 100 options, and an option's value 150 characters. */
const MOST_RUNS = 60;
const MOST_AGENTS = 39;
const LONGEST_VALUE = 150;

export async function openPicker(ctx: SlackContext, triggerId: string): Promise<Answer | undefined> {
  const runs = await recentRuns(ctx.core, MOST_RUNS + 1);
  const view = drawPicker(runs, [...ctx.core.policy().agents.keys()]);
  try {
    await ctx.client.views.open({ trigger_id: triggerId, view });
    return undefined;
  } catch (error) {
    ctx.report(error, "open the picker");
    const detail = "Slack did not open the picker. Try again, or type the target: /agent-kill agent NAME.";
    return { done: false, lead: HALTING.refused, detail };
  }
}

function drawPicker(runs: readonly ActiveRun[], agents: readonly string[]): ModalView {
  const ofRuns = runs
    .slice(0, MOST_RUNS)
    .flatMap((run) =>
      option({ scope: "run", target: run.runId, agent: run.agent }, run.runId, describeActivity(run)),
    );
  const ofAgents = agents
    .slice(0, MOST_AGENTS)
    .flatMap((agent) =>
      option({ scope: "agent", target: agent }, `Agent ${agent}`, "Every run, also new ones"),
    );
  const groups = [
    { label: plain("Active runs, latest first"), options: ofRuns },
    { label: plain("Agents"), options: ofAgents },
    {
      label: plain("All agents"),
      options: option({ scope: "all" }, "Everything", "Every run of every agent"),
    },
  ];
  const isComplete = ofRuns.length === runs.length && ofAgents.length === agents.length;
  const blocks: KnownBlock[] = [
    {
      type: "input",
      block_id: "target",
      label: plain("What to halt"),
      ...(!isComplete && {
        hint: plain("Not everything fits here. Halt any other with /agent-kill run ID or agent NAME."),
      }),
      element: {
        type: "static_select",
        action_id: "target",
        placeholder: plain(
          runs.length === 0 ? "No run is active; choose an agent" : "Choose a run or an agent",
        ),
        option_groups: groups.filter((group) => group.options.length > 0),
      },
    },
    {
      type: "input",
      block_id: "reason",
      optional: true,
      label: plain("Reason"),
      hint: plain("The agent and the on-call channel see this."),
      element: { type: "plain_text_input", action_id: "reason", max_length: LIMITS.reasonLength },
    },
    context(
      plain("Further tool calls are denied and waiting requests are cancelled, until someone resumes it."),
    ),
  ];
  return {
    type: "modal",
    callback_id: PICKER,
    title: plain(TITLE),
    submit: plain("Halt"),
    close: plain("Cancel"),
    blocks,
  };
}

/** None for an id too long to send back whole: a shortened one would halt something else. */
function option(target: KillTarget, label: string, description: string): PlainTextOption[] {
  const value = encodeOrder(target);
  return value.length > LONGEST_VALUE
    ? []
    : [{ text: plain(label, 75), description: plain(description, 75), value }];
}

export function registerPicker(app: App, ctx: SlackContext): void {
  app.view(PICKER, async ({ ack, body, view }) => {
    const once = "trigger_id" in body ? body.trigger_id : view.id;
    const work = answerOf(ctx, HALTING, async () => {
      const by = actorOf(await authorize(ctx, body.user.id, TO_HALT));
      const reason = view.state.values.reason?.reason?.value?.trim();
      return halt(ctx, { ...chosen(view), reason }, { by, once });
    });

    const early = await inTime(work);
    if (early !== "late" && !early.done) {
      await acknowledged(ctx, ack({ response_action: "errors", errors: { target: sentenceOf(early) } }));
      return;
    }
    const first = sentenceOf(early === "late" ? stillWorking(HALTING) : early);
    await acknowledged(ctx, ack({ response_action: "update", view: noticeView(first, TITLE) }));
    if (early === "late") await tellInModal(ctx, body, sentenceOf(await work), TITLE);
  });
}

function chosen(view: ViewOutput): KillTarget {
  return decodeOrder(view.state.values.target?.target?.selected_option?.value);
}
