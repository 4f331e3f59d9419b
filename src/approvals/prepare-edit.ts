import { lookUpFacts } from "../facts/look-up.ts";
import type { JsonObject } from "../json/value.ts";
import type { Core } from "../service/core.ts";
import { type Call, currentArgs, withEdits } from "./call.ts";
import { type Edit, type Refused, uneditable } from "./edit.ts";

/** The part of checking an edit that needs I/O: the guard, and fresh facts for the new arguments. */
export async function prepareEdit(core: Core, call: Call, changes: JsonObject): Promise<Edit | Refused> {
  const refused = uneditable(core.policy(), call, changes);
  if (refused) return refused;

  const guard = core.guard(call.agent);
  const tool = core.policy().tools.get(call.tool);
  const { blocked, findings, maskedFields } = await guard.inspect({
    id: call.callId,
    tool: call.tool,
    args: changes,
  });
  const field = maskedFields[0] ?? Object.keys(changes)[0];
  // An edit is stored in order to be run. A mask must never run and a secret must never be stored.
  if (blocked || maskedFields.length > 0) {
    const reason =
      blocked ?? `${field} holds something that is masked when stored, so it cannot be set by an edit.`;
    return {
      kind: "invalid",
      code: "guard",
      reason,
      field,
      findings: findings.length > 0 ? findings : undefined,
    };
  }

  const stored = call.facts ?? {};
  if (!tool?.lookups.length) return { changes, facts: stored, shownFacts: stored };
  const args = withEdits(currentArgs(call), changes);
  const found = await lookUpFacts(tool, { agent: call.agent, user: call.user, args });
  if (!found.ok)
    return { kind: "invalid", code: "rule_error", reason: await guard.mask(found.reason), field };
  const facts = { ...stored, ...found.facts };
  return { changes, facts, shownFacts: await guard.mask(facts) };
}
