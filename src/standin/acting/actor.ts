import { SlackError } from "../api/slack-error.ts";
import type { Courier } from "../delivery/courier.ts";
import type { Fields } from "../json.ts";
import type { Ack } from "../types.ts";
import { APP, TEAM } from "../workspace/defaults.ts";
import { handleOf, teamOf } from "../workspace/directory.ts";
import type { Person } from "../workspace/types.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** A person at the Slack client. */
export interface Actor {
  workspace: Workspace;
  courier: Courier;
  person: Person;
}

export const VERIFICATION_TOKEN = "obsolete";

export const issueTrigger = ({ workspace, person }: Actor): string =>
  workspace.triggers.issue({ user: person.id });

/** The fields that every interaction payload has. */
export function interaction({ workspace, person }: Actor, type: string): Fields {
  const { enterpriseId } = workspace.settings;
  return {
    type,
    api_app_id: APP.id,
    token: VERIFICATION_TOKEN,
    user: { id: person.id, username: handleOf(person), name: handleOf(person), team_id: teamOf(person) },
    team: { id: TEAM.id, domain: TEAM.domain },
    enterprise: enterpriseId ? { id: enterpriseId, name: TEAM.name } : null,
    is_enterprise_install: false,
  };
}

/** Acts on an ack's body. Slack tells the app nothing when it dislikes one, so it is noted as a refusal. */
export function applyAck({ workspace }: Actor, ack: Ack, apply: () => Partial<Ack>): Ack {
  if (!ack.ok) return ack;
  try {
    return { ...ack, ...apply() };
  } catch (error) {
    if (!(error instanceof SlackError)) throw error;
    workspace.refusals.push(...error.refusals("ack"));
    return { ...ack, ok: false, error: "invalid_response" };
  } finally {
    workspace.changed();
  }
}
