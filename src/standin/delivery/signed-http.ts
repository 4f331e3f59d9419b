import { createHmac } from "node:crypto";
import type { Ack, Delivery } from "../types.ts";
import { SIGNING_SECRET } from "../workspace/defaults.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { ackBodyOf, acked, type Envelope, failed } from "./envelope.ts";

function bodyOf({ type, payload }: Envelope): string {
  if (type === "events_api") return JSON.stringify(payload);
  if (type === "interactive") return new URLSearchParams({ payload: JSON.stringify(payload) }).toString();
  const fields = Object.entries(payload).filter(([, value]) => value !== undefined);
  return new URLSearchParams(
    fields.map(([name, value]): [string, string] => [name, String(value)]),
  ).toString();
}

function headersOf(envelope: Envelope, body: string, delivery: Delivery): Record<string, string> {
  // Bolt compares this with the real clock, so the stand-in's `now()` must not move it.
  const timestamp = Math.floor(Date.now() / 1000) - (delivery.ageSeconds ?? 0);
  const secret = delivery.badSignature ? `not-${SIGNING_SECRET}` : SIGNING_SECRET;
  return {
    "content-type": envelope.type === "events_api" ? "application/json" : "application/x-www-form-urlencoded",
    "x-slack-request-timestamp": String(timestamp),
    "x-slack-signature": `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex")}`,
    ...(envelope.retry && {
      "x-slack-retry-num": String(envelope.retry),
      "x-slack-retry-reason": "http_timeout",
    }),
  };
}

export async function postSigned(
  workspace: Workspace,
  url: URL,
  envelope: Envelope,
  delivery: Delivery,
): Promise<Ack> {
  const body = bodyOf(envelope);
  const signal = AbortSignal.timeout(workspace.settings.ackTimeoutMs);
  try {
    const headers = headersOf(envelope, body, delivery);
    const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
    const text = await response.text();
    const args = ackBodyOf(text);
    workspace.traffic.push({ method: "ack", body: text, args, at: workspace.now() });
    return { ...(response.ok ? acked(args) : failed("http_error")), status: response.status };
  } catch {
    return failed(signal.aborted ? "timeout" : "not_connected");
  }
}
