import type { App } from "@slack/bolt";
import { getCall } from "../../approvals/queries.ts";
import { grant } from "../../budgets/operations.ts";
import { getMeter } from "../../budgets/queries.ts";
import { Refusal } from "../../errors.ts";
import { ACTIONS, decodeGrant } from "../actions.ts";
import { actorOf, type SlackContext } from "../context.ts";
import { onClick } from "../interaction/acknowledge.ts";
import { tellPrivately } from "../interaction/reply.ts";
import { authorize, TO_HALT, TO_RESUME } from "./access.ts";
import { type Answer, answerOf, GRANTING, HALTING, RESUMING, sentenceOf, type Wording } from "./answer.ts";
import { halt } from "./halt.ts";
import { decodeOrder } from "./order.ts";
import { resumeKills } from "./resume.ts";

type Click = { user: string; value: string; once: string };

export function registerClicks(app: App, ctx: SlackContext): void {
  function on(
    action: string | RegExp,
    wording: Wording,
    obey: (ctx: SlackContext, click: Click) => Promise<Answer>,
  ): void {
    onClick(app, ctx, action, async (body, value = "") => {
      const answer = await answerOf(ctx, wording, () =>
        obey(ctx, { user: body.user.id, value, once: body.trigger_id }),
      );
      // App Home is redrawn after every click, which says enough of a success.
      if (answer.done && body.view?.type === "home") return;
      await tellPrivately(ctx, body, sentenceOf(answer));
    });
  }

  on(ACTIONS.haltRun, HALTING, haltRunOfCall);
  on(new RegExp(`^${ACTIONS.halt}(:\\d+)?$`), HALTING, haltTarget);
  on(ACTIONS.resume, RESUMING, resumeKill);
  on(ACTIONS.grant, GRANTING, grantMore);
}

async function haltRunOfCall(ctx: SlackContext, { user, value: id, once }: Click): Promise<Answer> {
  const by = actorOf(await authorize(ctx, user, { ...TO_HALT, id }));
  const call = await getCall(ctx.core.db.orm, id);
  if (!call) throw new Refusal("not_found", "That request is no longer stored. Use /agent-kill run ID.");
  const reason = `halted from the card for ${call.tool}`;
  return halt(ctx, { scope: "run", target: call.runId, agent: call.agent, reason }, { by, once });
}

async function haltTarget(ctx: SlackContext, { user, value, once }: Click): Promise<Answer> {
  const by = actorOf(await authorize(ctx, user, TO_HALT));
  return halt(ctx, decodeOrder(value), { by, once });
}

async function resumeKill(ctx: SlackContext, { user, value: id, once }: Click): Promise<Answer> {
  const by = actorOf(await authorize(ctx, user, { ...TO_RESUME, id }));
  return resumeKills(ctx, [id], { by, once });
}

async function grantMore(ctx: SlackContext, { user, value }: Click): Promise<Answer> {
  const asked = decodeGrant(value);
  const meter = asked && (await getMeter(ctx.core.db.orm, asked.meter));
  if (!asked || !meter) throw new Refusal("not_found", "That budget is no longer stored.");
  const attempt = { attempted: "grant", doing: "grant more budget", ownerOf: meter.agent };
  await grant(ctx.core, { ...asked, by: actorOf(await authorize(ctx, user, attempt)) });
  return {
    done: true,
    lead: "Granted.",
    detail: `${meter.agent} has the same allowance again and can carry on.`,
  };
}
