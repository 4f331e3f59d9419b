import { fold } from "./fold.ts";
import type { Finding } from "./types.ts";

export const MAX_FINDINGS = 20;
const PREVIEW_LENGTH = 120;
const PLACES_NAMED = 3;

/** Something found, with its value still in the clear. It never leaves the guard. */
export interface Sighting {
  type: Finding["type"];
  field: string;
  detail: string;
  value: string;
  /** The masked text in which it was found. */
  context: string;
}

/** The distinct sightings of one call. Those that block are kept apart, so the cap cannot crowd them out. */
export class Sightings {
  readonly blocking: Sighting[] = [];
  private readonly logged: Sighting[] = [];

  add(sighting: Sighting, blocks: boolean): void {
    const list = blocks ? this.blocking : this.logged;
    if (list.length === MAX_FINDINGS) return;
    const { field, detail, value } = sighting;
    if (list.some((seen) => seen.detail === detail && seen.value === value && seen.field === field)) return;
    list.push(sighting);
  }

  get all(): Sighting[] {
    return [...this.blocking, ...this.logged].slice(0, MAX_FINDINGS);
  }
}

/** One card has one hash, however it was written. */
export function hashedForm({ detail, value }: Sighting): string {
  return detail === "credit_card" ? fold(value).replace(/\D/g, "") : value;
}

export function previewOf({ context, detail }: Sighting): string {
  if (context.length <= PREVIEW_LENGTH) return context;
  const start = Math.max(0, context.indexOf(`[${detail}]`) - PREVIEW_LENGTH / 2);
  const end = start + PREVIEW_LENGTH;
  return `${start > 0 ? "…" : ""}${context.slice(start, end).toWellFormed()}${end < context.length ? "…" : ""}`;
}

/** `Unsafe tool call proposed [call_7: send_email.arguments.body]` */
export function unsafeCallMessage(findings: readonly Finding[]): string {
  const places = new Set(
    findings.map(({ tool_call_id, tool, type, field }) =>
      type === "denied_tool" ? `${tool_call_id}: ${tool}` : `${tool_call_id}: ${tool}.${field}`,
    ),
  );
  const named = [...places].slice(0, PLACES_NAMED);
  if (places.size > named.length) named.push("and more");
  return `Unsafe tool call proposed [${named.join(", ")}]`;
}

function describe({ type, detail }: Finding): string {
  if (type === "pii") return `found ${detail}`;
  if (type === "injection") return `found the injection marker ${detail}`;
  return detail === "denied_tools" ? "the tool is in denied_tools" : "the tool is not in allowed_tools";
}

export function blockReason(findings: readonly Finding[]): string {
  return `${unsafeCallMessage(findings)}: ${[...new Set(findings.map(describe))].join(", ")}`;
}
