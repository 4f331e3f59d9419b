import type { Button } from "../types.ts";
import type { Surface } from "../workspace/types.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Control, controlsOf, labelOf } from "./controls.ts";
import { type Drawn, drawSurface } from "./draw.ts";
import { type Paragraph, plainOf, type Reader } from "./spans.ts";

export function readerOf(workspace: Workspace, timeZone = "UTC"): Reader {
  return { directory: workspace.directory, now: workspace.now(), timeZone };
}

function linesOf(paragraphs: Paragraph[]): string {
  return paragraphs.map(({ marker, spans }) => (marker ? `${marker} ` : "") + plainOf(spans)).join("\n");
}

function controlText({ options, input, label, initial }: Control): string {
  if (options.length > 0) return `[${options.map((option) => labelOf(option.text)).join(" | ")}]`;
  return `[${input ? initial.join("") : label}]`;
}

export function blockText({ type, text, parts, controls }: Drawn): string {
  const lines = [
    linesOf(text),
    parts.map(linesOf).join(type === "context" ? " " : "\n"),
    controls.map(controlText).join(" "),
  ];
  return lines.filter((line) => line !== "").join("\n");
}

export function textOf(workspace: Workspace, surface: Surface | undefined): string {
  if (!surface) return "";
  const title = surface.type === "modal" && surface.title ? labelOf(surface.title) : "";
  const blocks = drawSurface(surface, readerOf(workspace)).map(blockText);
  return [title, ...blocks].filter((line) => line !== "").join("\n");
}

export function buttonDetailsOf(surface: Surface | undefined): Button[] {
  return controlsOf(surface?.blocks ?? []).flatMap(({ label, actionId, blockId, element }) => {
    if (element.type !== "button") return [];
    const { value, style, url, confirm } = element;
    return { label, actionId, blockId, value, style, url, confirm: confirm?.text.text };
  });
}
