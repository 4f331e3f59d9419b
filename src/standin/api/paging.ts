import type { Workspace } from "../workspace/workspace.ts";
import type { Args } from "./arguments.ts";
import { invalidArguments, SlackError } from "./slack-error.ts";

interface Page<T> {
  items: T[];
  has_more: boolean;
  response_metadata: { next_cursor: string };
}

/** The cursor names the next item, so a message posted between two pages does not shift them. */
export function pageOf<T>(workspace: Workspace, args: Args, all: T[], keyOf: (item: T) => string): Page<T> {
  const limit = Number(args.limit ?? 100);
  if (!Number.isInteger(limit) || limit < 1 || limit > 999) {
    throw invalidArguments("must be from 1 to 999", "/limit");
  }
  const from = Buffer.from(String(args.cursor ?? ""), "base64").toString();
  const start = args.cursor ? all.findIndex((item) => keyOf(item) === from) : 0;
  if (start < 0) throw new SlackError("invalid_cursor");
  const end = start + Math.min(limit, workspace.settings.pageSize);
  const next = all[end];
  return {
    items: all.slice(start, end),
    has_more: next !== undefined,
    response_metadata: { next_cursor: next === undefined ? "" : Buffer.from(keyOf(next)).toString("base64") },
  };
}
