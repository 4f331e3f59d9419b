import { WebClient } from "@slack/web-api";
import type { Who } from "../approvals/call.ts";
import type { Actor } from "../audit/entry.ts";
import type { Core } from "../service/core.ts";
import { clientOptions } from "./connection/client.ts";
import { createDirectory, type Directory } from "./directory.ts";
import { classify, isFromSlack } from "./failure.ts";

/** An outage fails the same way many times a second, and is logged once in this long. */
const QUIET_MS = 60_000;

/** What every Slack handler and the outbox share. */
export interface SlackContext {
  core: Core;
  /** Has a timeout and never retries, so every call can throw. */
  client: WebClient;
  directory: Directory;
  /** Logs a failure without its payload and counts it for the metrics. `doing` reads "open a modal". */
  report(error: unknown, doing: string): void;
}

/** `errors` counts failures by Slack's code, and as `internal` those that are not Slack's. */
export function createContext(core: Core, errors = new Map<string, number>()): SlackContext {
  const client = new WebClient(core.env.SLACK_BOT_TOKEN, clientOptions(core.env, core.log));
  const loggedAt = new Map<string, number>();

  function report(error: unknown, doing: string): void {
    const code = isFromSlack(error) ? classify(error).code : "internal";
    errors.set(code, (errors.get(code) ?? 0) + 1);
    const event = `${doing} ${code}`;
    if (core.now() - (loggedAt.get(event) ?? 0) < QUIET_MS) return;
    loggedAt.set(event, core.now());
    const level = code === "rate_limited" ? "info" : "warn";
    core.log[level](code === "internal" ? { err: error } : { code }, `could not ${doing} in Slack`);
  }

  return { core, client, directory: createDirectory(core, client), report };
}

export function actorOf(person: Who): Actor {
  return { id: `slack:${person.id}`, name: person.name };
}
