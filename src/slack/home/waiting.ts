import type { KnownBlock, RichTextBlockElement } from "@slack/types";
import type { Call, Person } from "../../approvals/call.ts";
import { conflictOfInterest } from "../../approvals/reviewers.ts";
import type { Policy } from "../../policy/types.ts";
import { ACTIONS } from "../actions.ts";
import { drawCard } from "../card/card.ts";
import { leaf, line, richText } from "../text.ts";

/** The request's own card, so that nobody approves here on less than the channel shows, in five blocks at most. */
export function drawWaiting(policy: Policy, call: Call, review: string, person: Person): KnownBlock[] {
  const body: RichTextBlockElement[] = [];
  const footer: KnownBlock[] = [];
  for (const block of drawCard(policy, call, { review }).blocks) {
    if (block.type === "header") body.push(line(leaf(block.text.text, { bold: true })));
    else if (block.type === "rich_text") body.push(...block.elements);
    else footer.push(withoutHalt(block));
  }
  const conflict = conflictOfInterest(call, person);
  if (conflict) body.push(line(leaf(conflict, { italic: true })));
  return [richText(...body), ...footer, { type: "divider" }];
}

/** Those who may halt have the list of runs for that. */
function withoutHalt(block: KnownBlock): KnownBlock {
  if (block.type !== "actions") return block;
  return { ...block, elements: block.elements.filter((element) => element.action_id !== ACTIONS.haltRun) };
}
