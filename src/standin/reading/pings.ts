import type { Ping } from "../types.ts";
import type { Surface } from "../workspace/types.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { drawBlock } from "./draw.ts";
import { parseMrkdwn } from "./mrkdwn.ts";
import { readerOf } from "./text.ts";

/** Each live mention and link of a surface, once. The top-level text counts even where blocks hide it. */
export function pingsOf(workspace: Workspace, surface: Surface, verbatimText: boolean): Ping[] {
  const reader = readerOf(workspace);
  const isMessage = surface.type === "message";
  const paragraphs = surface.blocks
    .map((block) => drawBlock(block, reader))
    .flatMap(({ text, parts, controls }) => [text, ...parts, ...controls.map((c) => c.confirmText ?? [])])
    .flat();
  if (isMessage) paragraphs.push(...parseMrkdwn(surface.text, verbatimText, reader));

  const place = isMessage ? { channel: surface.channel, ts: surface.ts } : { channel: surface.id };
  const unfurls = isMessage && !surface.visibleTo && !workspace.withoutUnfurls.has(surface.ts);
  const pings = new Map<string, Ping>();
  for (const { live } of paragraphs.flatMap((paragraph) => paragraph.spans)) {
    if (live) pings.set(live.target, { ...live, ...place, ...(live.kind === "link" && { unfurls }) });
  }
  return [...pings.values()];
}
