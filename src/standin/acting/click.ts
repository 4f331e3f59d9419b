import { issueResponseUrl } from "../api/response-url.ts";
import type { Fields } from "../json.ts";
import { type Control, controlsOf, labelOf, stateOf } from "../reading/controls.ts";
import { drawBlock } from "../reading/draw.ts";
import { blockText, readerOf } from "../reading/text.ts";
import type { Ack, ClickOptions, Delivery } from "../types.ts";
import type { Message, Surface } from "../workspace/types.ts";
import type { Entries } from "../workspace/views.ts";
import { wireMessage, wireState, wireView } from "../workspace/wire.ts";
import { type Actor, interaction, issueTrigger } from "./actor.ts";
import { optionValue } from "./form.ts";

function messageFields({ workspace, person }: Actor, message: Message, entries: Entries): Fields {
  const { channel, ts, visibleTo } = message;
  return {
    container: { type: "message", message_ts: ts, channel_id: channel, is_ephemeral: !!visibleTo },
    channel: { id: channel, name: workspace.directory.channelById(channel)?.name },
    message: visibleTo ? undefined : wireMessage(message),
    state: wireState(message.blocks, entries),
    response_url: issueResponseUrl(workspace, { user: person.id, channel, source: message }),
  };
}

/** Sends `block_actions` for one control, which now holds `entry`. */
export function operate(
  actor: Actor,
  surface: Surface,
  control: Control,
  entry: string[],
  delivery?: Delivery,
): Promise<Ack> {
  const { workspace, courier } = actor;
  const { element } = control;
  const entries = surface.type === "message" ? new Map() : workspace.views.entriesOf(surface);
  entries.set(control.key, entry);
  const content =
    element.type === "button"
      ? { type: element.type, text: element.text, value: element.value, style: element.style }
      : stateOf(control, entry);
  const action = {
    ...content,
    action_id: control.actionId,
    block_id: control.blockId,
    action_ts: workspace.messages.nextTs(),
  };
  const place =
    surface.type === "message"
      ? messageFields(actor, surface, entries)
      : { container: { type: "view", view_id: surface.id }, view: wireView(workspace, surface) };
  const payload = {
    ...interaction(actor, "block_actions"),
    ...place,
    trigger_id: issueTrigger(actor),
    actions: [action],
  };
  return courier.deliver({ type: "interactive", payload }, delivery);
}

function controlsNear({ workspace }: Actor, { blocks }: Surface, near: string | undefined): Control[] {
  if (near === undefined) return controlsOf(blocks);
  const reader = readerOf(workspace);
  const start = blocks.findIndex((block) => blockText(drawBlock(block, reader)).includes(near));
  if (start < 0) throw new Error(`No block shows "${near}"`);
  return controlsOf(blocks.slice(start));
}

export function click(
  actor: Actor,
  surface: Surface,
  label: string,
  options: ClickOptions = {},
): Promise<Ack> {
  if (!surface) throw new Error(`There is no message or view to click "${label}" on`);
  const controls = controlsNear(actor, surface, options.near).filter(
    ({ input }) => !input || input.dispatches,
  );
  const optionLabels = (control: Control): string[] => control.options.map(({ text }) => labelOf(text));
  const control =
    controls.find((candidate) => candidate.label === label) ??
    controls.find((candidate) => optionLabels(candidate).includes(label));
  if (!control) {
    const labels = controls.flatMap((candidate) => [candidate.label, ...optionLabels(candidate)]);
    throw new Error(`No control "${label}". There are: ${labels.join(", ") || "none"}`);
  }
  const entry = control.options.length > 0 ? [optionValue(control, label)] : [label];
  if (!control.multiple) return operate(actor, surface, control, entry, options);

  const held = surface.type === "message" ? undefined : actor.workspace.views.entriesOf(surface);
  const ticked = new Set(held?.get(control.key) ?? control.initial);
  for (const value of entry) if (!ticked.delete(value)) ticked.add(value);
  return operate(actor, surface, control, [...ticked], options);
}
