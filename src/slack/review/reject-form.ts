import type { ModalView } from "@slack/types";
import { LIMITS } from "../../api/limits.ts";
import type { Call } from "../../approvals/call.ts";
import type { Policy } from "../../policy/types.ts";
import { plain } from "../text.ts";
import { FORMS, formView, INPUT } from "./form.ts";

export const REASON = "reason";

export function rejectForm(policy: Policy, call: Call): ModalView {
  return formView(policy, call, {
    callbackId: FORMS.reject,
    title: "Reject request",
    submit: "Reject",
    blocks: [
      {
        type: "input",
        block_id: REASON,
        label: plain("Reason"),
        hint: plain("The agent gets this word for word, and may repeat it to its user."),
        element: {
          type: "plain_text_input",
          action_id: INPUT,
          multiline: true,
          focus_on_load: true,
          max_length: LIMITS.reasonLength,
        },
      },
    ],
  });
}
