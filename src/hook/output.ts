import type { DecisionAnswer } from "../api/contract.ts";
import { denialNotice, editNotice } from "../client/calls/for-model.ts";
import type { JsonObject } from "../json/value.ts";

/** What `PreToolUse` prints for a verdict. Anything but `allow` blocks the call. */
export function outputFor(answer: DecisionAnswer): JsonObject {
  const { code, reason, status } = answer;
  if (answer.decision !== "allow") {
    const denial = deny(denialNotice({ code, reason, callStatus: status }));
    return answer.halted ? { continue: false, stopReason: reason, ...denial } : denial;
  }
  // A policy that merely does not object leaves Claude Code's own permission prompts in place.
  if (code !== "approved" && !answer.edited) return {};
  return preToolUse({
    permissionDecision: "allow",
    permissionDecisionReason: reason,
    ...(answer.edited && { updatedInput: answer.args, additionalContext: editNotice(answer) }),
  });
}

export function deny(reason: string): JsonObject {
  return preToolUse({ permissionDecision: "deny", permissionDecisionReason: reason });
}

function preToolUse(fields: JsonObject): JsonObject {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } };
}
