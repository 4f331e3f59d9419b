import { invalidArguments } from "../api/slack-error.ts";
import { parseView } from "../blocks/validate.ts";
import { acked, failed } from "../delivery/envelope.ts";
import { type Fields, isFields } from "../json.ts";
import { type Control, controlsOf } from "../reading/controls.ts";
import type { Ack, Delivery } from "../types.ts";
import { recordPings } from "../workspace/posting.ts";
import type { View } from "../workspace/types.ts";
import type { Entries } from "../workspace/views.ts";
import { wireView } from "../workspace/wire.ts";
import { type Actor, applyAck, interaction, issueTrigger } from "./actor.ts";
import { inputError } from "./form.ts";

export const inputsOf = (view: View): Control[] => controlsOf(view.blocks).filter(({ input }) => input);

export function topModal({ workspace, person }: Actor): View {
  const view = workspace.views.top(person.id);
  if (!view) throw new Error(`${person.name} has no modal open`);
  return view;
}

export function fill({ workspace }: Actor, view: View, typed: Entries): Entries {
  const entries = workspace.views.entriesOf(view);
  for (const [key, entry] of typed) if (entries.has(key)) entries.set(key, entry);
  return entries;
}

function errorsByLabel(view: View, errors: unknown): Record<string, string> {
  const listed = isFields(errors) ? Object.entries(errors) : [];
  if (listed.length === 0) throw invalidArguments("must name at least one input block", "/errors");
  const labelled = listed.map(([blockId, message]) => {
    const input = inputsOf(view).find((control) => control.blockId === blockId);
    if (!input) throw invalidArguments("must name an input block", `/errors/${blockId}`);
    if (typeof message !== "string" || message === "") {
      throw invalidArguments("must provide a string", `/errors/${blockId}`);
    }
    return [input.label, message];
  });
  return Object.fromEntries(labelled);
}

function applyResponse({ workspace }: Actor, view: View, body: Fields): Partial<Ack> {
  const { views } = workspace;
  const action = body.response_action;
  if (action === "errors") return { errors: errorsByLabel(view, body.errors) };
  if (action === "update" || action === "push") {
    const input = parseView(body.view, "modal");
    // The person may have closed the modal while the app was answering.
    if (!views.get(view.id)) return {};
    recordPings(
      workspace,
      action === "push" ? views.push(view.user, input) : views.update(view, input),
      {},
      view,
    );
  } else if (action === "clear") views.clear(view.user);
  else if (Object.keys(body).length === 0) views.close(view);
  else throw invalidArguments("must be a valid enum value", "/response_action");
  return {};
}

export async function submit(actor: Actor, view: View, typed: Entries, delivery?: Delivery): Promise<Ack> {
  if (!view.submit) throw new Error(`The modal "${view.title?.text}" has no submit button`);
  const entries = fill(actor, view, typed);
  const errors = inputsOf(view).flatMap((input) => {
    const error = inputError(input, entries.get(input.key) ?? []);
    return error ? [[input.label, error]] : [];
  });
  if (errors.length > 0) return { ...failed("invalid_input"), errors: Object.fromEntries(errors) };

  const payload = {
    ...interaction(actor, "view_submission"),
    trigger_id: issueTrigger(actor),
    view: wireView(actor.workspace, view),
    response_urls: [],
  };
  const ack = await actor.courier.deliver({ type: "interactive", payload }, delivery);
  return applyAck(actor, ack, () => applyResponse(actor, view, ack.body));
}

export async function closeModal(actor: Actor, view: View): Promise<Ack> {
  const { workspace, courier } = actor;
  const payload = {
    ...interaction(actor, "view_closed"),
    view: wireView(workspace, view),
    is_cleared: false,
  };
  workspace.views.close(view);
  workspace.changed();
  return view.notify_on_close ? courier.deliver({ type: "interactive", payload }) : acked();
}
