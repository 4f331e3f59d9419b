// Stored calls as a terminal shows them. Print the lines with `say`: they hold agents' text.
import type { DecisionRecord } from "../api/contract.ts";
import { undecorated } from "../api/typed-id.ts";

const BRIEF_LENGTH = 200;

export function pathOf(id: string): string {
  return `/v1/decisions/${encodeURIComponent(undecorated(id.trim()))}`;
}

function cut(text: string): string {
  return text.length > BRIEF_LENGTH ? `${text.slice(0, BRIEF_LENGTH).toWellFormed()}… (cut)` : text;
}

function origin({ agent, run_id, user }: DecisionRecord): string {
  return `agent ${agent}, run ${run_id}${user === undefined ? "" : `, for ${user}`}`;
}

function action({ tool, args }: DecisionRecord): string {
  return `${tool} ${JSON.stringify(args)}`;
}

export function briefly(call: DecisionRecord): string {
  return `${cut(call.summary ?? action(call))} (${origin(call)})`;
}

function timing({ status, expires_at, updated_at }: DecisionRecord): string {
  const toTheSecond = (time: string): string => time.replace(/\.\d+Z$/, "Z");
  if (!expires_at) return `${status} at ${toTheSecond(updated_at)}`;
  const minutes = Math.max(0, Math.floor((Date.parse(expires_at) - Date.now()) / 60_000));
  const left = minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h`;
  return `${status}, expires ${toTheSecond(expires_at)} (in ${left})`;
}

function field(label: string, value: string | undefined): string[] {
  return value ? [`  ${label.padEnd(10)}${value}`] : [];
}

function lines(call: DecisionRecord, fit: (text: string) => string): string[] {
  return [
    `${call.id}  revision ${call.revision}  ${timing(call)}`,
    ...field("What", call.summary && fit(call.summary)),
    ...field("Call", fit(action(call))),
    ...field("Why", fit(call.reason)),
    ...field("From", origin(call)),
    ...field("Reviews", call.reviews.join(", ")),
    ...field("Approvals", call.votes.map((vote) => vote.name).join(", ")),
    ...(call.findings ?? []).flatMap((finding) =>
      field("Warning", fit(`${finding.detail} in ${finding.field}`)),
    ),
  ];
}

export function listedLines(call: DecisionRecord): string[] {
  return lines(call, cut);
}

/** Everything, uncut. `markersOf` names the signs of prompt injection in a text. */
export function wholeLines(call: DecisionRecord, markersOf: (text: string) => string[]): string[] {
  const evidence = (call.evidence ?? []).flatMap(({ label, text }) => {
    const markers = markersOf(`${label}\n${text}`).join(", ");
    return [
      ...field("Evidence", label || "(no label)"),
      ...field("Warning", markers && `possible prompt injection: ${markers}`),
      // The bar keeps an agent's line from passing for one of ours.
      ...text.split(/\r?\n/).map((line) => `    | ${line}`),
    ];
  });
  return [
    ...lines(call, (text) => text),
    ...field("Proposed", call.edited ? JSON.stringify(call.original_args) : undefined),
    ...field("Facts", call.facts && JSON.stringify(call.facts)),
    ...evidence,
    ...field("Metadata", call.metadata && JSON.stringify(call.metadata)),
    ...field("Result", call.result && [call.result.outcome, call.result.summary].filter(Boolean).join(": ")),
  ];
}
