import type { Person } from "../../approvals/call.ts";
import { type Action, review } from "../../approvals/operations.ts";
import { getCall, noSuchCall } from "../../approvals/queries.ts";
import { Refusal } from "../../errors.ts";
import type { JsonObject } from "../../json/value.ts";
import { parseEdited } from "../../policy/edited-value.ts";
import type { Core } from "../../service/core.ts";
import type { Slack } from "../../slack/start.ts";
import type { Api } from "../api.ts";
import { actorOf } from "../authenticate.ts";
import { decisionRecord } from "../contract.ts";
import { type ReviewRequest, reviewRequest } from "../operator-contract.ts";
import { decisionRecordOf } from "../records.ts";
import { byId } from "./decisions.ts";

/** The operator as Slack knows them or, while it is down, as the policy does: in no group. */
async function personOf(core: Core, slack: Slack, name: string): Promise<Person> {
  const { slackUser = null, email = null } = core.policy().operators.get(name) ?? {};
  const user = slackUser ?? email;
  const known = user === null ? null : await slack.person(user);
  if (known) return { ...known, email: known.email ?? email };
  if (slackUser !== null) return { id: slackUser, name, email, groups: [] };
  // Votes are told apart by Slack id. Under any other, one person could vote here and again in Slack.
  const barred =
    email === null
      ? `The operator ${name} has no slack_user or email in the policy to review as.`
      : `Slack is down or does not know ${email}, so the operator ${name} cannot review. Try again, or give the operator a slack_user in the policy.`;
  return { id: name, name, email, groups: [], barred };
}

async function parseTyped(core: Core, id: string, typed: Record<string, string>): Promise<JsonObject> {
  const call = await getCall(core.db.orm, id);
  if (!call) throw noSuchCall();
  const fields = core.policy().tools.get(call.tool)?.args;
  const values = Object.entries(typed).map(([name, text]) => {
    const field = fields?.get(name);
    const parsed = field
      ? parseEdited(field, text)
      : { ok: false as const, error: `${call.tool} has no such argument` };
    if (!parsed.ok) throw new Refusal("invalid", `${name}: ${parsed.error}`, { field: name });
    return [name, parsed.value];
  });
  return Object.fromEntries(values);
}

async function actionOf(
  core: Core,
  id: string,
  { action, args, typed, reason = "" }: ReviewRequest,
): Promise<Action> {
  const hasEdits = args !== undefined || typed !== undefined;
  if (hasEdits !== (action === "edit"))
    throw new Refusal("invalid", "The action edit needs args or typed, and the others take neither.");
  if (action === "edit")
    return { type: "edit", edits: { ...args, ...(typed && (await parseTyped(core, id, typed))) } };
  return action === "reject" ? { type: "reject", reason } : { type: "approve" };
}

export function reviewRoutes(app: Api, core: Core, slack: Slack): void {
  app.post(
    "/v1/decisions/:id/review",
    {
      config: { roles: ["operator"] },
      schema: {
        summary: "Approve, edit or reject as the operator's Slack user",
        params: byId,
        body: reviewRequest,
        response: { 200: decisionRecord },
      },
    },
    async ({ principal, params: { id }, body }) => {
      const action = await actionOf(core, id, body);
      const person = await personOf(core, slack, principal.name);
      const call = await review(core, {
        id,
        person,
        actor: actorOf(principal),
        revision: body.revision,
        action,
      });
      return decisionRecordOf(core.policy(), call);
    },
  );
}
