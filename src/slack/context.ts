import type { WebClient } from "@slack/web-api";
import type { Who } from "../approvals/call.ts";
import type { Actor } from "../audit/entry.ts";
import type { Core } from "../service/core.ts";
import type { Directory } from "./directory.ts";

/** What every Slack handler and the outbox share. */
export interface SlackContext {
  core: Core;
  /** Has a timeout and never retries, so every call can throw. */
  client: WebClient;
  directory: Directory;
  /** Logs a failure without its payload and counts it for the metrics. `doing` reads "open a modal". */
  report(error: unknown, doing: string): void;
}

export function actorOf(person: Who): Actor {
  return { id: `slack:${person.id}`, name: person.name };
}
