import type { RunsRequest } from "../api/contract.ts";
import { Refusal } from "../errors.ts";
import { storableId } from "../secrets/storable-id.ts";
import type { Core } from "../service/core.ts";
import type { RunClaim } from "./lineage.ts";

export async function runClaim(
  core: Core,
  agent: string,
  fields: RunsRequest["runs"][number],
): Promise<RunClaim> {
  const { run_id, user, parent_run_id, parent_agent } = fields;
  if (parent_agent !== undefined && parent_run_id === undefined) {
    throw new Refusal("invalid", "parent_agent needs parent_run_id.");
  }
  if (parent_agent !== undefined && !core.policy().agents.has(parent_agent)) {
    throw new Refusal("invalid", "parent_agent is not an agent in the policy.");
  }
  return {
    agent,
    runId: await storableId(core.keyring, run_id),
    user: user && (await storableId(core.keyring, user)),
    parent: parent_run_id
      ? { agent: parent_agent ?? agent, runId: await storableId(core.keyring, parent_run_id) }
      : undefined,
  };
}
