// The parts of a card that say what is asked for. Everything here is an agent's text, so it is all rich text.
import type { RichTextBlockElement, RichTextElement } from "@slack/types";
import type { Evidence } from "../../api/contract.ts";
import type { Call } from "../../approvals/call.ts";
import { injectionMarkers } from "../../guard/injection.ts";
import type { Policy } from "../../policy/types.ts";
import { leaf, line, listed, preformatted } from "../text.ts";
import type { Room } from "./room.ts";
import { argumentsOf, changesOf, factsOf, type Pair, reasonsOf, runningTotal, warningOf } from "./wording.ts";

const BOLD = { bold: true };
const CODE = { code: true };
/** A longer value gets a box of its own. */
const INLINE_LENGTH = 60;

function andMore(more: number): RichTextBlockElement[] {
  return more > 0 ? [line(leaf(`and ${more} more`, { italic: true }))] : [];
}

/** Why a person is needed, and what should give them pause. */
export function concerns(policy: Policy, call: Call, room: Room): RichTextBlockElement[] {
  const reasons = room.items(reasonsOf(policy, call), 4);
  const totals = room.items(call.holds?.filter((hold) => hold.nth > 1) ?? [], 3);
  const warnings = room.items([...new Set(call.findings?.map(warningOf))], 3);
  const destructive = policy.tools.get(call.tool)?.risk === "destructive";
  return [
    ...reasons.shown.map((reason) => line(leaf("Why: ", BOLD), room.text(reason, 300))),
    ...totals.shown.map((hold) => line(`🧮 ${room.text(runningTotal(hold), 200)}`)),
    ...(destructive ? [line("⚠️ ", leaf("Destructive: this cannot be undone", BOLD))] : []),
    ...warnings.shown.map((warning) => line("⚠️ ", leaf(room.text(warning, 160), BOLD))),
    ...andMore(reasons.more + totals.more + warnings.more),
  ];
}

export function changes(policy: Policy, call: Call, room: Room): RichTextBlockElement[] {
  const { shown, more } = room.items(changesOf(policy, call), 5);
  const editor = room.text(call.approval?.editedBy?.name ?? "A reviewer", 80);
  const lines = shown.map(({ name, from, to }) =>
    line(
      `✏️ ${editor} changed ${room.text(name, 60)} from `,
      leaf(room.text(from, 100), { strike: true }),
      " to ",
      leaf(room.text(to, 100), BOLD),
    ),
  );
  return [...lines, ...andMore(more)];
}

export function injectionWarning({ label, text }: Evidence): string | undefined {
  const markers = injectionMarkers(`${label}\n${text}`).map((marker) => marker.replaceAll("_", " "));
  return markers.length > 0 ? `Possible prompt injection (${listed(markers)})` : undefined;
}

export function evidence(call: Call, room: Room): RichTextBlockElement[] {
  const judged = (call.evidence ?? []).map((item) => ({ ...item, warning: injectionWarning(item) }));
  // Flagged evidence goes first, so that no amount of harmless text can push it off the card.
  const ordered = judged.toSorted((a, b) => Number(!a.warning) - Number(!b.warning));
  const { shown, more } = room.items(ordered, 3);
  const items = shown.flatMap(({ label, text, warning }): RichTextBlockElement[] => [
    // The label is the agent's too, and must not pass for a line of the card's own.
    line(leaf("Evidence: ", BOLD), room.text(label.trim() || "unlabelled", 80)),
    ...(warning ? [line("⚠️ ", leaf(warning, BOLD))] : []),
    { type: "rich_text_quote", elements: [leaf(room.text(text, 400, 5))] },
  ]);
  return [...items, ...andMore(more)];
}

export function args(policy: Policy, call: Call, room: Room): RichTextBlockElement[] {
  return pairs("Arguments", argumentsOf(policy, call), room, { count: 10, length: 600 });
}

export function facts(policy: Policy, call: Call, room: Room): RichTextBlockElement[] {
  return pairs("Facts", factsOf(policy, call), room, { count: 6, length: INLINE_LENGTH });
}

/** Values are set apart as code, so that none can pass for another line of the card. */
function pairs(
  title: string,
  all: Pair[],
  room: Room,
  most: { count: number; length: number },
): RichTextBlockElement[] {
  if (all.length === 0) return [];
  const { shown, more } = room.items(all, most.count);
  const rows = shown.flatMap(([name, value]) => {
    const label: RichTextElement = leaf(`${room.text(name, 60)}: `);
    const boxed = most.length > INLINE_LENGTH && (value.length > INLINE_LENGTH || value.includes("\n"));
    if (boxed) return [line(label), preformatted(room.text(value, most.length, 8))];
    return [line(label, leaf(room.text(value, most.length), CODE))];
  });
  return [line(leaf(title, BOLD)), ...rows, ...andMore(more)];
}
