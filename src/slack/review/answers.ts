import { type Action, review } from "../../approvals/operations.ts";
import { getCall, noSuchCall } from "../../approvals/queries.ts";
import { Refusal } from "../../errors.ts";
import type { Seen } from "../actions.ts";
import { actorOf, type SlackContext } from "../context.ts";
import { explain } from "../interaction/reply.ts";
import { callToShow } from "./access.ts";
import { readEditForm } from "./edit-form.ts";
import { type FormValues, INPUT } from "./form.ts";
import { REASON } from "./reject-form.ts";
import type { Outcome } from "./submission.ts";

/** Submits a person's answer to the ledger, which makes every check and audits a refusal. */
export async function answer(ctx: SlackContext, userId: string, seen: Seen, action: Action): Promise<void> {
  const person = await ctx.directory.person(userId);
  try {
    await review(ctx.core, { ...seen, person, actor: actorOf(person), action });
  } catch (error) {
    // Without their groups, "you are not a reviewer" may be untrue. Trying again can help.
    const unsure = error instanceof Refusal && error.kind === "forbidden" && person.failed;
    throw unsure ? new Refusal("unavailable", unsure) : error;
  }
}

export async function submitEdit(
  ctx: SlackContext,
  userId: string,
  seen: Seen,
  values: FormValues,
): Promise<Outcome> {
  let blockOf = (_field?: string): string | undefined => Object.keys(values)[0];
  try {
    const call = await getCall(ctx.core.db.orm, seen.id);
    if (!call) throw noSuchCall();
    const reading = readEditForm(ctx.core.policy(), call, values);
    blockOf = reading.blockOf;
    if (Object.keys(reading.errors).length > 0) {
      // The errors are told only to someone who could have made the edit.
      await callToShow(ctx, userId, { attempted: "edit", ...seen });
      return { errors: reading.errors };
    }
    await answer(ctx, userId, seen, { type: "edit", edits: reading.edits });
    return { done: "Your edit was saved and counts as your approval." };
  } catch (error) {
    const field = error instanceof Refusal ? error.extensions.field : undefined;
    return failed(ctx, error, blockOf(typeof field === "string" ? field : undefined));
  }
}

export async function submitRejection(
  ctx: SlackContext,
  userId: string,
  seen: Seen,
  values: FormValues,
): Promise<Outcome> {
  const reason = values[REASON]?.[INPUT]?.value ?? "";
  try {
    await answer(ctx, userId, seen, { type: "reject", reason });
    return { done: "The request was rejected." };
  } catch (error) {
    return failed(ctx, error, REASON);
  }
}

/** The form stays open, with what was typed, unless submitting it again could never work. */
function failed(ctx: SlackContext, error: unknown, block: string | undefined): Outcome {
  const text = explain(ctx, error, "record your answer");
  const final = error instanceof Refusal && ["forbidden", "conflict", "not_found"].includes(error.kind);
  return final || block === undefined ? { refused: text } : { errors: { [block]: text } };
}
