export const USAGE = `Usage: countersign hook [options]

A Claude Code hook for PreToolUse, PostToolUse, PostToolUseFailure and SessionEnd.
It reads the event on standard input and blocks the call on every error.

Options:
  --timeout <seconds>  the hook's "timeout" in Claude Code's settings (default: 600)
  --user <user>        on whose behalf the agent acts (default: $COUNTERSIGN_USER)
`;

export interface HookFlags {
  help: boolean;
  user?: string;
  timeoutMs: number;
}

const MAX_TIMEOUT_SECONDS = 7 * 24 * 3600;

export function parseFlags(args: string[]): HookFlags {
  const { values } = process.getBuiltinModule("node:util").parseArgs({
    args,
    options: { timeout: { type: "string" }, user: { type: "string" }, help: { type: "boolean", short: "h" } },
  });
  const seconds = Number(values.timeout ?? 600);
  if (!(seconds >= 1 && seconds <= MAX_TIMEOUT_SECONDS)) {
    throw new Error(`--timeout must be a number of seconds from 1 to ${MAX_TIMEOUT_SECONDS}`);
  }
  const user = values.user ?? (process.env.COUNTERSIGN_USER || undefined);
  return { help: values.help === true, user, timeoutMs: seconds * 1000 };
}
