import type { KnownBlock, ModalView } from "@slack/types";
import type { Call } from "../../approvals/call.ts";
import type { Policy } from "../../policy/types.ts";
import { ACTIONS, button, encodePage } from "../actions.ts";
import { STATUS_WORDS } from "../card/progress.ts";
import { injectionWarning } from "../card/request.ts";
import {
  argumentsOf,
  changesOf,
  factsOf,
  type Pair,
  runningTotal,
  summaryOf,
  warningOf,
} from "../card/wording.ts";
import { context, cut, leaf, line, plain, preformatted, richText, visible } from "../text.ts";

const PIECE_LENGTH = 2800;
/** With pieces of up to three bytes a character, a page stays well under a view's 250 KB and 100 blocks. */
const PIECES_PER_PAGE = 20;
const TITLE_LENGTH = 200;

/** Everything stored about a call, uncut, a page at a time. Pages count from 0. */
export function detailsView(policy: Policy, call: Call, wanted: number): ModalView {
  const pieces = sections(policy, call).flatMap(([title, text]) =>
    split(visible(text)).map((piece, index): Pair => [index === 0 ? title : `${title} (continued)`, piece]),
  );
  const pages = Math.ceil(pieces.length / PIECES_PER_PAGE);
  const page = Math.min(wanted, pages - 1);
  const blocks: KnownBlock[] = pieces
    .slice(page * PIECES_PER_PAGE, (page + 1) * PIECES_PER_PAGE)
    .map(([title, text]) => richText(line(leaf(title, { bold: true })), preformatted(text)));
  if (pages > 1) {
    const previous =
      page > 0 ? [button("Previous", ACTIONS.previousPage, encodePage(call.id, page - 1))] : [];
    const next = page + 1 < pages ? [button("Next", ACTIONS.nextPage, encodePage(call.id, page + 1))] : [];
    blocks.push(context(plain(`Page ${page + 1} of ${pages}`)), {
      type: "actions",
      elements: [...previous, ...next],
    });
  }
  return { type: "modal", title: plain("Request details"), close: plain("Close"), blocks };
}

function sections(policy: Policy, call: Call): Pair[] {
  const optional = (title: string, lines: string[]): Pair[] =>
    lines.length > 0 ? [[title, lines.join("\n")]] : [];
  const { approval } = call;
  return [
    ["Action", summaryOf(policy, call)],
    [
      "Status",
      call.status === "pending" ? STATUS_WORDS.pending : `${STATUS_WORDS[call.status]}: ${call.reason}`,
    ],
    ...optional("Why it needs a person", approval?.asks.map((ask) => `${ask.reason} (${ask.review})`) ?? []),
    ...optional("Running totals", call.holds?.map(runningTotal) ?? []),
    ...optional("Guard warnings", call.findings?.map(warningOf) ?? []),
    ...argumentsOf(policy, call).map((pair) => titled("Argument", pair)),
    ...changesOf(policy, call).map(({ name, from }) => titled("Before the edit,", [name, from])),
    ...(call.evidence ?? []).flatMap((item) => [
      ...optional("⚠️ In the evidence below", [injectionWarning(item) ?? []].flat()),
      titled("Evidence:", [item.label, item.text]),
    ]),
    ...factsOf(policy, call).map((pair) => titled("Fact", pair)),
    ...optional(
      "Approvals",
      approval?.votes.map((vote) => `${vote.name} (${vote.reviews.join(", ")})`) ?? [],
    ),
    ...optional("Result", call.result?.summary ? [call.result.summary] : []),
    ["Origin", origin(call)],
  ];
}

/** A name too long for a title is given whole above its value. */
function titled(kind: string, [name, value]: Pair): Pair {
  const title = `${kind} ${cut(name, TITLE_LENGTH).replaceAll("\n", "⏎")}`;
  return [title, name.length > TITLE_LENGTH ? `${name}:\n${value}` : value];
}

function origin({ agent, runId, user = "(none)", tool, callId, id }: Call): string {
  return `agent: ${agent}\nrun: ${runId}\nuser: ${user}\ntool: ${tool}\ncall: ${callId}\nrequest: ${id}`;
}

function split(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  do {
    const piece = text.slice(start, start + PIECE_LENGTH).replace(/[\uD800-\uDBFF]$/, "");
    pieces.push(piece);
    start += piece.length;
  } while (start < text.length);
  return pieces;
}
