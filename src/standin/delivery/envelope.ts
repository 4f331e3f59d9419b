import { type Fields, isFields, parseJson } from "../json.ts";
import type { Ack } from "../types.ts";

export interface Envelope {
  type: "interactive" | "slash_commands" | "events_api";
  payload: Fields;
  /** For an event: how many attempts came before this one. */
  retry?: number;
}

export const acked = (body: Fields = {}): Ack => ({ ok: true, body, text: "", errors: {} });
export const failed = (error: Ack["error"]): Ack => ({ ok: false, error, body: {}, text: "", errors: {} });

/** The body of an HTTP ack: empty, JSON or plain text. */
export function ackBodyOf(text: string): Fields {
  const parsed = parseJson(text);
  if (isFields(parsed)) return parsed;
  return text === "" ? {} : { text };
}
