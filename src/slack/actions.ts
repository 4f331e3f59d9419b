import type { Button } from "@slack/types";
import { plain } from "./text.ts";

/** Action ids, with what each button's value holds. */
export const ACTIONS = {
  /** These three: `encodeSeen`. */
  approve: "approve",
  edit: "edit",
  reject: "reject",
  /** The call's id. */
  details: "details",
  /** These two: `encodePage`. */
  previousPage: "details_previous",
  nextPage: "details_next",
  /** The run, by `encodeOrder`. */
  timeline: "timeline",
  /** `encodeOrder`. Several in one actions block add `:N`, since their ids must differ. */
  halt: "halt_target",
  /** The id of a call in the run. */
  haltRun: "halt_run",
  /** The kill's id. */
  resume: "resume",
  /** `encodeGrant`. */
  grant: "grant",
} as const;

/** A request as someone saw it. A vote on an earlier revision does not count. */
export type Seen = { id: string; revision: number };

/** `stop` is the number of the `budget_stop` entry that the grant answers. */
export type GrantValue = { meter: string; stop: number };

export function encodeSeen({ id, revision }: Seen): string {
  return `${revision}:${id}`;
}

export function decodeSeen(value: string | undefined): Seen | undefined {
  const parts = numbered(value);
  return parts && { revision: parts[0], id: parts[1] };
}

export function encodeGrant({ meter, stop }: GrantValue): string {
  return `${stop}:${meter}`;
}

export function decodeGrant(value: string | undefined): GrantValue | undefined {
  const parts = numbered(value);
  return parts && { stop: parts[0], meter: parts[1] };
}

export function encodePage(id: string, page: number): string {
  return `${page}:${id}`;
}

export function decodePage(value: string | undefined): { id: string; page: number } | undefined {
  const parts = numbered(value);
  return parts && { page: parts[0], id: parts[1] };
}

function numbered(value: string | undefined): [number, string] | undefined {
  const [, number, rest] = /^(\d{1,15}):(.+)$/s.exec(value ?? "") ?? [];
  return rest === undefined ? undefined : [Number(number), rest];
}

export function button(
  label: string,
  actionId: string,
  value: string,
  options: Pick<Button, "style" | "confirm"> = {},
): Button {
  return { type: "button", text: plain(label, 75), action_id: actionId, value, ...options };
}

/** The dialog that Slack shows before it sends a dangerous click. */
export function confirmation(title: string, text: string, confirm: string): NonNullable<Button["confirm"]> {
  return {
    title: plain(title, 100),
    text: plain(text, 300),
    confirm: plain(confirm, 30),
    deny: plain("Cancel"),
    style: "danger",
  };
}
