import { z } from "zod";
import { invalidArguments, SlackError } from "../api/slack-error.ts";
import type { Message } from "../workspace/types.ts";
import { describeProblem, problemsOf } from "./problems.ts";
import { type Block, messageBlocks, type ViewInput, view } from "./schema.ts";

// Slack documents neither limit. Blocks have been refused from about this size; metadata is a strict guess.
const BLOCKS_BYTES = 12_000;
const METADATA_BYTES = 3000;
const VIEW_BYTES = 250_000;

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? "");

export function parseBlocks(value: unknown): Block[] {
  if (!Array.isArray(value)) throw new SlackError("invalid_blocks_format");
  const problems = problemsOf(messageBlocks, value, "/blocks");
  if (problems.length > 0) throw new SlackError("invalid_blocks", problems);
  if (bytesOf(value) > BLOCKS_BYTES) throw new SlackError("msg_blocks_too_long");
  return value;
}

export function parseView(value: unknown, type?: ViewInput["type"]): ViewInput {
  if (bytesOf(value) > VIEW_BYTES) throw new SlackError("view_too_large");
  const problems = problemsOf(view, value, "/view");
  if (problems.length > 0) throw new SlackError("invalid_arguments", problems);
  const input = value as ViewInput;
  if (type && input.type !== type) throw invalidArguments(`must be ${type}`, "/view/type");
  return input;
}

const metadata = z.strictObject({
  event_type: z.string().regex(/^[\w.-]{1,255}$/),
  event_payload: z.record(z.string(), z.unknown()),
});

export function parseMetadata(value: unknown): Message["metadata"] {
  if (typeof value !== "object") throw new SlackError("invalid_metadata_format");
  if (bytesOf(value) > METADATA_BYTES) throw new SlackError("metadata_too_large");
  const parsed = metadata.safeParse(value);
  if (!parsed.success) throw new SlackError("invalid_metadata_schema");
  return parsed.data;
}

function reasonsAgainst(parse: () => unknown): string[] {
  try {
    parse();
    return [];
  } catch (error) {
    if (!(error instanceof SlackError)) throw error;
    return error.problems.length > 0 ? error.problems.map(describeProblem) : [error.code];
  }
}

/** Why Slack would refuse a message's blocks; empty if it would take them. */
export function validateBlocks(blocks: unknown): string[] {
  return reasonsAgainst(() => parseBlocks(JSON.parse(JSON.stringify(blocks ?? null))));
}

/** Why Slack would refuse a modal or Home view; empty if it would take it. */
export function validateView(value: unknown): string[] {
  return reasonsAgainst(() => parseView(JSON.parse(JSON.stringify(value ?? null))));
}
