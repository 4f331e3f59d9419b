import type { z } from "zod";

export interface Problem {
  message: string;
  /** A JSON pointer into the payload. */
  pointer: string;
}

export const describeProblem = ({ message, pointer }: Problem): string =>
  `${message} [json-pointer:${pointer}]`;

function reword(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "unrecognized_keys":
      return `invalid additional property: ${issue.keys.join(", ")}`;
    case "invalid_type":
      return issue.input === undefined
        ? `missing required field: ${String(issue.path?.at(-1))}`
        : `must provide ${/^[aeiou]/.test(issue.expected) ? "an" : "a"} ${issue.expected}`;
    case "invalid_union":
      return `unsupported type: ${String((issue.input as { type?: unknown } | undefined)?.type)}`;
    case "invalid_value":
      return "must be a valid enum value";
    default:
      return undefined;
  }
}

/** What is wrong with a value, in Slack's words. */
export function problemsOf(schema: z.ZodType, value: unknown, root: string): Problem[] {
  const issues = schema.safeParse(value, { error: reword }).error?.issues ?? [];
  return issues.map(({ message, path }) => ({ message, pointer: [root, ...path.map(String)].join("/") }));
}
