import { type Fields, isFields, parseJson } from "../json.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { invalidArguments, SlackError } from "./slack-error.ts";

export type Args = Fields;

export interface Method {
  /** Scopes that every call needs. */
  scopes?: string[];
  /** Calls a minute; left out where Slack names no tier. */
  perMinute?: number;
  /** The bot token unless stated. */
  token?: "app" | "none";
  run(workspace: Workspace, args: Args): Fields;
}

export const TIER_2 = 20;
export const TIER_3 = 50;
export const TIER_4 = 100;

const JSON_FIELDS = ["blocks", "view", "metadata", "message"];

export function decodeArguments(body: string, contentType: string | undefined): Args {
  const decoded = contentType?.startsWith("application/json")
    ? parseJson(body)
    : Object.fromEntries(new URLSearchParams(body));
  const args = isFields(decoded) ? decoded : {};
  for (const field of JSON_FIELDS) {
    const value = args[field];
    if (typeof value === "string") args[field] = parseJson(value);
  }
  return args;
}

export function flag(value: unknown): boolean | undefined {
  return value === undefined ? undefined : ["true", "1"].includes(String(value));
}

export function required(args: Args, name: string): string {
  const value = args[name];
  if (typeof value === "string" && value !== "") return value;
  throw invalidArguments(`missing required field: ${name}`, `/${name}`);
}

export function requireScope({ settings }: Workspace, needed: string): void {
  if (settings.scopes.includes(needed)) return;
  throw new SlackError("missing_scope", [], { needed, provided: settings.scopes.join(",") });
}
