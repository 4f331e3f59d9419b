import type { Ping } from "../types.ts";
import type { Directory } from "../workspace/directory.ts";

export interface Style {
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
}

/** A run of text as a reader sees it. mrkdwn and rich text both come down to these. */
export interface Span extends Style {
  text: string;
  live?: Pick<Ping, "kind" | "target">;
}

export interface Paragraph {
  kind: "text" | "quote" | "pre" | "item";
  spans: Span[];
  /** For a list item: its bullet or number, and its depth. */
  marker?: string;
  indent?: number;
}

/** What is needed to turn ids and timestamps into words. */
export interface Reader {
  directory: Directory;
  now: number;
  timeZone: string;
}

export function mention({ directory }: Reader, kind: Exclude<Ping["kind"], "link">, target: string): Span {
  const names = {
    user: directory.account(target)?.name,
    group: directory.groups.get(target)?.handle,
    channel: directory.channels.get(target)?.name,
    broadcast: target,
  };
  return { text: `${kind === "channel" ? "#" : "@"}${names[kind] ?? target}`, live: { kind, target } };
}

export const link = (target: string, label?: string): Span => ({
  text: label || target,
  live: { kind: "link", target },
});

export const plainOf = (spans: Span[]): string => spans.map((span) => span.text).join("");
