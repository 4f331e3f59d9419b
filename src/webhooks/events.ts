import type { Entry } from "../audit/entry.ts";
import type { JsonObject } from "../json/value.ts";
import type { Webhook } from "../policy/types.ts";

export interface WebhookEvent {
  /** The same whenever this event is worked out again, so that receivers can drop a repeat. */
  key: string;
  /** What a webhook lists under `events` to get it. */
  topic: Webhook["events"][number];
  type: string;
  timestamp: string;
  data: object;
}

type Announcement = Pick<WebhookEvent, "topic" | "type" | "data">;

function announce(entry: Entry, metadata: JsonObject | null): Announcement | undefined {
  const { id, agent, run_id } = entry;
  switch (entry.type) {
    case "vote":
    case "edit":
    case "rejection":
    case "cancel":
    case "expiry": {
      const { call_id, status, reason } = entry.data;
      if (status === "pending") return undefined;
      const type = entry.type === "expiry" ? "expiry" : "review";
      return { topic: type, type, data: { id, agent, run_id, call_id, status, reason, metadata } };
    }
    case "kill":
    case "resume": {
      const { scope, target, reason, name } = entry.data;
      const data = { id, scope, target, agent: entry.data.agent, reason, actor: entry.actor, name };
      return { topic: "kill", type: entry.type, data };
    }
    case "budget_stop": {
      const { kind, subject, reason } = entry.data;
      return { topic: "budget", type: "budget", data: { agent, run_id, kind, subject, reason } };
    }
    case "budget_grant": {
      const { kind, subject, name } = entry.data;
      const data = { agent, run_id, kind, subject, actor: entry.actor, name };
      return { topic: "budget", type: "budget_grant", data };
    }
    case "decision":
    case "refusal": {
      const { findings, code } = entry.data;
      if (!findings?.length) return undefined;
      const call_id = findings[0]?.tool_call_id;
      const data = {
        id,
        agent,
        run_id,
        call_id,
        tool: entry.tool,
        blocked: code === "guard",
        findings,
        metadata,
      };
      return { topic: "guard", type: "guard", data };
    }
    default:
      return undefined;
  }
}

/** What an entry announces, if anything. `metadata` is that of the call which it is about. */
export function eventOf(entry: Entry, metadata?: JsonObject): WebhookEvent | undefined {
  const announcement = announce(entry, metadata ?? null);
  return announcement && { ...announcement, key: `${entry.seq} ${entry.replica}`, timestamp: entry.at };
}
