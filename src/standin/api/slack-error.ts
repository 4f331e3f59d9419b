import { describeProblem, type Problem } from "../blocks/problems.ts";
import type { Fields } from "../json.ts";
import type { Refusal } from "../types.ts";

/** Errors that mean the app sent something wrong, whatever the state of the workspace. */
const PAYLOAD_ERRORS = new Set([
  "block_mismatch",
  "invalid_arguments",
  "invalid_blocks",
  "invalid_blocks_format",
  "invalid_cursor",
  "invalid_metadata_format",
  "invalid_metadata_schema",
  "invalid_trigger_id",
  "metadata_too_large",
  "msg_blocks_too_long",
  "msg_too_long",
  "no_text",
  "push_limit_reached",
  "unknown_method",
  "view_too_large",
]);

/** An `ok: false` answer. */
export class SlackError extends Error {
  constructor(
    readonly code: string,
    readonly problems: Problem[] = [],
    private readonly extra: Fields = {},
  ) {
    super(code);
  }

  answer(): Fields {
    const lines = this.problems.map(describeProblem);
    return {
      ok: false,
      error: this.code,
      ...(this.code === "invalid_blocks" && { errors: lines }),
      ...(lines.length > 0 && { response_metadata: { messages: lines.map((line) => `[ERROR] ${line}`) } }),
      ...this.extra,
    };
  }

  refusals(method: string): Refusal[] {
    if (!PAYLOAD_ERRORS.has(this.code) || method === "blocks.validate") return [];
    return [{ method, error: this.code, details: this.problems.map(describeProblem) }];
  }
}

export function invalidArguments(message: string, pointer: string): SlackError {
  return new SlackError("invalid_arguments", [{ message, pointer }]);
}
