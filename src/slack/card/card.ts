import type { Button, KnownBlock, RichTextBlockElement } from "@slack/types";
import type { Call } from "../../approvals/call.ts";
import type { Policy } from "../../policy/types.ts";
import { context, cut, type Drawing, date, escaped, leaf, line, mrkdwn, plain, richText } from "../text.ts";
import { detailsButton, haltRunButton, reviewButtons } from "./buttons.ts";
import { approval, ending, STATUS_WORDS, votes } from "./progress.ts";
import { args, changes, concerns, evidence, facts } from "./request.ts";
import { Room } from "./room.ts";
import { summaryOf } from "./wording.ts";

/** Slack's limit is undocumented; messages have been refused from about 11,000 characters. */
export const MAX_BYTES = 10_000;
const SCALES = [1, 0.5, 0.2, 0.05];
const HEADER_LENGTH = 150;

/** Which of a request's cards this is. `via` is the review it was escalated to; a `copy` is a duplicate. */
export type CardPlace = { review: string; via?: string; copy?: boolean };

/** The card for the call as it stands, as full as Slack's limits allow. */
export function drawCard(policy: Policy, call: Call, place: CardPlace): Drawing {
  for (const scale of SCALES) {
    const room = new Room(scale);
    const body = isLive(call, place) ? openBody(policy, call, room) : closedBody(policy, call, place, room);
    const blocks = [...body, ...footer(policy, call, place, room)];
    if (Buffer.byteLength(JSON.stringify(blocks)) <= MAX_BYTES) return { text: notification(call), blocks };
  }
  return drawSmallCard(policy, call, place);
}

/** For when Slack refuses the card: none of the agent's values, and the way to read them. */
export function drawSmallCard(policy: Policy, call: Call, place: CardPlace): Drawing {
  const status =
    call.status === "pending" && !isLive(call, place) ? "Not needed here" : STATUS_WORDS[call.status];
  const title = line(leaf(`${status}: ${cut(call.tool, 80)}`, { bold: true }));
  const note = line("Slack could not show this request. Read it under Details.");
  const buttons = [detailsButton(call), ...(isLive(call, place) ? reviewButtons(policy, call) : [])];
  return {
    text: notification(call),
    blocks: [richText(title, note), { type: "actions", elements: buttons }],
  };
}

/** Whether this card is one to answer on. */
export function isLive(call: Call, { review, copy }: CardPlace): boolean {
  return (
    call.status === "pending" && !copy && (call.approval?.reviews ?? []).some(({ name }) => name === review)
  );
}

/** The agent's and the tool's names are the policy's own. */
function notification(call: Call): string {
  return `${STATUS_WORDS[call.status]}: ${escaped(cut(call.tool, 80))}, from agent ${escaped(cut(call.agent, 80))}`;
}

function paragraphs(...groups: RichTextBlockElement[][]): KnownBlock[] {
  return groups.filter((group) => group.length > 0).map((group) => richText(...group));
}

function openBody(policy: Policy, call: Call, room: Room): KnownBlock[] {
  const body = paragraphs(
    [...concerns(policy, call, room), ...changes(policy, call, room)],
    evidence(call, room),
    args(policy, call, room),
    facts(policy, call, room),
    votes(policy, call, room),
  );
  return [
    { type: "header", text: plain(room.text(summaryOf(policy, call), HEADER_LENGTH), HEADER_LENGTH) },
    // Slack does not let a card gain or lose all of its rich text.
    ...(body.length > 0 ? body : [richText(line("The policy asks for a person's approval."))]),
  ];
}

/** Smaller than an open card and with no header, so that those which still wait stand out in the channel. */
function closedBody(policy: Policy, call: Call, place: CardPlace, room: Room): KnownBlock[] {
  const elsewhere = place.copy
    ? "This is a second copy of the request. Answer on the other card."
    : `↪️ After an edit, this no longer needs the ${room.text(place.review, 60)} review.`;
  return paragraphs(
    [
      line(leaf(room.text(summaryOf(policy, call), 300), { bold: true })),
      ...(call.status === "pending" ? [line(elsewhere)] : approval(call, room)),
      ...changes(policy, call, room),
      ...ending(call, room),
    ],
    args(policy, call, room),
  );
}

function footer(policy: Policy, call: Call, place: CardPlace, room: Room): KnownBlock[] {
  const live = isLive(call, place);
  const origin = [
    `Agent ${room.text(call.agent, 60)}`,
    `run ${room.text(call.runId, 80)}`,
    ...(call.user === undefined ? [] : [`for ${room.text(call.user, 80)}`]),
    room.text(call.tool, 80),
    ...(place.review === "default" ? [] : [`${room.text(place.review, 60)} review`]),
  ];
  const expiry = live && call.deadline !== undefined ? [mrkdwn(`Expires ${date(call.deadline)}`)] : [];
  const buttons: Button[] = [
    ...(live ? reviewButtons(policy, call) : []),
    ...(live || room.wasCut ? [detailsButton(call)] : []),
    ...(live || (call.status === "claimed" && !place.copy) ? [haltRunButton(call)] : []),
  ];
  return [
    ...(room.wasCut ? [context(plain("✂ Some of this is cut (…). Details shows it whole."))] : []),
    context(plain(origin.join(" · ")), ...expiry),
    ...(buttons.length > 0 ? [{ type: "actions" as const, elements: buttons }] : []),
  ];
}
