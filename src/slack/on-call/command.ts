import type { App, SlashCommand } from "@slack/bolt";
import { storableText } from "../../secrets/storable-text.ts";
import { actorOf, type SlackContext } from "../context.ts";
import { acknowledged, inTime } from "../interaction/acknowledge.ts";
import { tellPrivately } from "../interaction/reply.ts";
import { authorize, TO_HALT, TO_RESUME, TO_SEE_HALTS } from "./access.ts";
import {
  type Answer,
  answerOf,
  drawAnswer,
  HALTING,
  RESUMING,
  SHOWING,
  stillWorking,
  type Wording,
} from "./answer.ts";
import { askFirst, haltNamed } from "./halt.ts";
import { HELP } from "./help.ts";
import { unlessMissedBefore } from "./once.ts";
import { type Command, parseCommand } from "./parse.ts";
import { openPicker } from "./picker.ts";
import { resumeNamed } from "./resume.ts";
import { status } from "./status.ts";

export function registerCommand(app: App, ctx: SlackContext): void {
  app.command("/agent-kill", async ({ command: slash, ack }) => {
    const command = parseCommand(slash.text ?? "");
    const wording = wordingOf(command);
    const work = answerOf(ctx, wording, () => obey(ctx, command, slash));

    // The acknowledgement waits for the commit where it can, so that "Halted" is the first thing seen.
    const early = await inTime(work);
    const first = early === "late" ? stillWorking(wording) : early;
    await acknowledged(ctx, first ? ack(drawAnswer(first)) : ack());
    if (early !== "late") return;

    const answer = await work;
    if (answer) await tellPrivately(ctx, slash, drawAnswer(answer));
  });
}

function wordingOf(command: Command): Wording {
  if (command.kind === "resume") return RESUMING;
  return command.kind === "status" ? SHOWING : HALTING;
}

/** Undefined when a modal is the answer. */
async function obey(ctx: SlackContext, command: Command, slash: SlashCommand): Promise<Answer | undefined> {
  const { user_id: user, trigger_id: once } = slash;
  switch (command.kind) {
    case "help":
      return HELP;
    case "invalid":
      return {
        done: false,
        lead: "Nothing was halted or resumed.",
        detail: command.problem,
        blocks: HELP.blocks,
      };
    case "status":
      await authorize(ctx, user, TO_SEE_HALTS);
      return status(ctx);
    case "resume": {
      const giver = { by: actorOf(await authorize(ctx, user, TO_RESUME)), once };
      const lift = (): Promise<Answer> => resumeNamed(ctx, command.named, giver);
      return command.named ? unlessMissedBefore(ctx, "resume", giver, lift) : lift();
    }
    case "picker":
      await authorize(ctx, user, TO_HALT);
      return openPicker(ctx, slash.trigger_id);
    case "unsure":
    case "kill": {
      const giver = { by: actorOf(await authorize(ctx, user, TO_HALT)), once };
      // Masked here too, since an answer may repeat it or carry it in a button.
      const reason = await storableText(ctx.core.guard(), command.reason);
      if (command.kind === "unsure") return askFirst(command.named, reason);
      return unlessMissedBefore(ctx, "kill", giver, () => haltNamed(ctx, command.named, reason, giver));
    }
  }
}
