// Each hook is a new process, so the decision's id waits in a file for the hook that reports the result.
import type { ToolUse } from "./input.ts";

// An ES import of node:fs would also load its promise and stream halves.
const fs = process.getBuiltinModule("node:fs");

export function rememberClaim({ sessionId, toolUseId }: ToolUse, decisionId: string): void {
  fs.mkdirSync(directoryOf(sessionId), { recursive: true, mode: 0o700 });
  fs.writeFileSync(fileOf({ sessionId, toolUseId }), decisionId);
}

/** Undefined for a call that the hook never allowed. */
export function takeClaim(toolUse: ToolUse): string | undefined {
  const file = fileOf(toolUse);
  if (!fs.existsSync(file)) return undefined;
  const decisionId = fs.readFileSync(file, "utf8");
  fs.unlinkSync(file);
  return decisionId;
}

export function forgetSession(sessionId: string): void {
  fs.rmSync(directoryOf(sessionId), { recursive: true, force: true });
}

// Encoded and prefixed, so that no id can name another directory.
function directoryOf(sessionId: string): string {
  const state = process.env.XDG_STATE_HOME || `${process.getBuiltinModule("node:os").homedir()}/.local/state`;
  return `${state}/countersign/hook/session-${encodeURIComponent(sessionId)}`;
}

function fileOf({ sessionId, toolUseId }: ToolUse): string {
  return `${directoryOf(sessionId)}/call-${encodeURIComponent(toolUseId)}`;
}
