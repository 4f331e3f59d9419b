import type { Button } from "@slack/types";
import type { Call } from "../../approvals/call.ts";
import type { Field, Policy } from "../../policy/types.ts";
import { ACTIONS, button, confirmation, encodeSeen } from "../actions.ts";
import { cut } from "../text.ts";

/** The arguments that the policy lets a reviewer change. */
export function editableFields(policy: Policy, call: Call): [string, Field][] {
  return [...(policy.tools.get(call.tool)?.args ?? [])].filter(([, field]) => field.editable);
}

/** Approve, Edit (where something is editable) and Reject, for one actions block. */
export function reviewButtons(policy: Policy, call: Call): Button[] {
  const seen = encodeSeen({ id: call.id, revision: call.approval?.revision ?? 0 });
  const warning = `${cut(call.tool, 100)} is destructive. Once it has run, it cannot be undone.`;
  const confirm =
    policy.tools.get(call.tool)?.risk === "destructive"
      ? { confirm: confirmation("Approve a destructive action?", warning, "Yes, approve") }
      : {};
  return [
    button("Approve", ACTIONS.approve, seen, { style: "primary", ...confirm }),
    ...(editableFields(policy, call).length > 0 ? [button("Edit", ACTIONS.edit, seen)] : []),
    button("Reject", ACTIONS.reject, seen, { style: "danger" }),
  ];
}

export function detailsButton(call: Call): Button {
  return button("Details", ACTIONS.details, call.id);
}

export function haltRunButton(call: Call): Button {
  const effect = `Run ${cut(call.runId, 80)} of ${cut(call.agent, 60)} gets no further tool calls, and its waiting requests are cancelled. Only on-call can do this.`;
  return button("Halt run", ACTIONS.haltRun, call.id, {
    confirm: confirmation("Halt this run?", effect, "Halt run"),
  });
}
