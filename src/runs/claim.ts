import type { RunsRequest } from "../api/contract.ts";
import { Refusal } from "../errors.ts";
import type { Policy } from "../policy/types.ts";
import type { Keyring } from "../secrets/keyring.ts";
import { storableId } from "../secrets/storable-id.ts";
import type { RunClaim } from "./lineage.ts";

type RunFields = RunsRequest["runs"][number];

export async function storableRun(keyring: Keyring, fields: RunFields): Promise<RunFields> {
  const { run_id, user, parent_run_id, parent_agent } = fields;
  return {
    run_id: await storableId(keyring, run_id),
    user: user && (await storableId(keyring, user)),
    parent_run_id: parent_run_id && (await storableId(keyring, parent_run_id)),
    parent_agent,
  };
}

/** `fields` have been through `storableRun`, or hold nothing that it would change. */
export function runClaim(policy: Policy, agent: string, fields: RunFields): RunClaim {
  const { run_id, user, parent_run_id, parent_agent } = fields;
  if (parent_agent !== undefined && parent_run_id === undefined) {
    throw new Refusal("invalid", "parent_agent needs parent_run_id.");
  }
  if (parent_agent !== undefined && !policy.agents.has(parent_agent)) {
    throw new Refusal("invalid", "parent_agent is not an agent in the policy.");
  }
  const parent = parent_run_id ? { agent: parent_agent ?? agent, runId: parent_run_id } : undefined;
  return { agent, runId: run_id, user, parent };
}
