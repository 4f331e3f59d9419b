import type { Call } from "../../approvals/call.ts";
import type { Json } from "../../json/value.ts";
import type { Field, Policy, Tool } from "../../policy/types.ts";
import { editableFields } from "../../slack/card/buttons.ts";
import { drawCard } from "../../slack/card/card.ts";
import { classify } from "../../slack/failure.ts";
import { editForm } from "../../slack/review/edit-form.ts";
import { rejectForm } from "../../slack/review/reject-form.ts";
import { type Finding, failure, note, ok } from "./finding.ts";
import type { WorkspaceView } from "./workspace.ts";

const MOST_TOOLS = 5;
const FIX =
  "This is a fault in Countersign: please report it. Where Slack refuses a card, a smaller one is posted.";

type Sample = [what: string, payload: { blocks: string } | { view: string }];
type Refused = { data?: { errors?: { message?: string; pointer?: string }[] } };

/** Has Slack judge what this policy's cards and forms would be. Nothing is posted. */
export async function* checkCards(slack: WorkspaceView, policy: Policy): AsyncGenerator<Finding> {
  const all = samples(policy);
  let refused = 0;
  for (const [what, payload] of all) {
    try {
      await slack.client.apiCall("blocks.validate", payload);
    } catch (error) {
      const { code } = classify(error);
      if (!/^invalid_(blocks|view)$/.test(code)) {
        yield note(`Slack did not check the sample cards (blocks.validate: ${code})`);
        return;
      }
      const causes = (error as Refused).data?.errors?.map(
        ({ message, pointer }) => `${message} at ${pointer}`,
      );
      refused += 1;
      yield failure(`Slack refuses ${what}: ${causes?.join("; ") ?? code}`, FIX);
    }
  }
  if (all.length > 0 && refused === 0) yield ok(`Slack accepts ${all.length} sample cards and forms`);
}

function samples(policy: Policy): Sample[] {
  const [review] = policy.reviews.keys();
  if (review === undefined) return [];
  const calls = [...policy.tools.values()]
    .sort((a, b) => intricacy(b) - intricacy(a))
    .slice(0, MOST_TOOLS)
    .map((tool) => sampleCall(policy, tool, review));
  const card = (call: Call): Sample[1] => ({
    blocks: JSON.stringify(drawCard(policy, call, { review }).blocks),
  });
  return [
    ...calls.map((call): Sample => [`the card for ${call.tool}`, card(call)]),
    ...calls
      .filter((call) => editableFields(policy, call).length > 0)
      .map(
        (call): Sample => [
          `the Edit form for ${call.tool}`,
          { view: JSON.stringify(editForm(policy, call)) },
        ],
      ),
    ...calls.slice(0, 1).flatMap((call): Sample[] => [
      ["a closed card", card({ ...call, status: "expired", code: "expired", deadline: undefined })],
      ["the Reject form", { view: JSON.stringify(rejectForm(policy, call)) }],
    ]),
  ];
}

function intricacy({ args, risk }: Tool): number {
  return (
    [...(args?.values() ?? [])].filter((field) => field.editable).length + Number(risk === "destructive")
  );
}

function sampleValue({ type, values }: Field): Json {
  if (type === "money" || type === "integer" || type === "number") return 100;
  if (type === "boolean") return true;
  if (type === "list") return [];
  return type === "object" ? {} : (values?.[0] ?? "sample");
}

function sampleCall(policy: Policy, tool: Tool, review: string): Call {
  const now = Date.now();
  const reason = "a sample for `countersign doctor`";
  return {
    id: "00000000-0000-4000-8000-000000000000",
    agent: "sample",
    runId: "sample",
    runNo: 0,
    callId: "sample",
    user: "sample",
    tool: tool.name,
    args: Object.fromEntries([...(tool.args ?? [])].map(([name, field]) => [name, sampleValue(field)])),
    argsHash: "",
    evidence: [{ label: "Customer's message", text: "It arrived broken." }],
    status: "pending",
    code: "needs_review",
    reason,
    policy: policy.hash,
    createdAt: now,
    updatedAt: now,
    deadline: now + 3_600_000,
    approval: {
      asks: [{ review, rule: "sample", reason }],
      reviews: [{ name: review }],
      votes: [],
      revision: 0,
    },
  };
}
