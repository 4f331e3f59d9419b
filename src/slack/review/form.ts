import type { KnownBlock, ModalView } from "@slack/types";
import type { Call } from "../../approvals/call.ts";
import type { Policy } from "../../policy/types.ts";
import { encodeSeen } from "../actions.ts";
import { summaryOf } from "../card/wording.ts";
import { leaf, line, plain, richText } from "../text.ts";

/** Callback ids. A form's `private_metadata` is `encodeSeen`. */
export const FORMS = { edit: "edit_form", reject: "reject_form" } as const;

/** The action id of every input. */
export const INPUT = "value";

/** A submission's `state.values`. */
export type FormValues = Record<
  string,
  Record<string, { value?: string | null; selected_option?: { value: string } | null }>
>;

type Form = { callbackId: string; title: string; submit: string | undefined; blocks: KnownBlock[] };

/** A form about one request, which says which one and remembers the revision that it shows. */
export function formView(policy: Policy, call: Call, { callbackId, title, submit, blocks }: Form): ModalView {
  return {
    type: "modal",
    callback_id: callbackId,
    private_metadata: encodeSeen({ id: call.id, revision: call.approval?.revision ?? 0 }),
    title: plain(title),
    ...(submit && { submit: plain(submit) }),
    close: plain("Cancel"),
    blocks: [richText(line(leaf(summaryOf(policy, call), { bold: true }, 500))), ...blocks],
  };
}
