import type { RunsAnswer, RunsRequest } from "../api/contract.ts";
import { spentBudget } from "../budgets/usage.ts";
import { Refusal } from "../errors.ts";
import { findKill } from "../kills/halt.ts";
import { killReason } from "../kills/kill.ts";
import type { Books } from "../ledger/books.ts";
import type { Agent, Policy } from "../policy/types.ts";
import type { Core } from "../service/core.ts";
import { runClaim, storableRun } from "./claim.ts";
import { joinRun, type RunClaim, recordRun } from "./lineage.ts";

type RunState = RunsAnswer["runs"][number];

function register(books: Books, policy: Policy, agent: Agent, claim: RunClaim): RunState["halted"] {
  const lineage = joinRun(books, claim);
  if (lineage.run.no === books.nextSeq) recordRun(books, lineage);
  const kill = findKill(books, lineage);
  if (kill) return { code: "killed", reason: killReason(kill) };
  const spent = agent.mode === "enforce" && spentBudget(books, policy, agent, lineage);
  return spent ? { code: "budget", reason: spent } : null;
}

/** Makes runs known, so that a kill can name them before their first call, and says which are halted. */
export function registerRuns(core: Core, agent: Agent, runs: RunsRequest["runs"]): Promise<RunState[]> {
  const states = runs.map(async (fields): Promise<RunState> => {
    try {
      const claim = runClaim(core.policy(), agent.name, await storableRun(core.keyring, fields));
      const apply = (books: Books): RunState["halted"] => register(books, core.policy(), agent, claim);
      return {
        run_id: fields.run_id,
        halted: await core.ledger.submit({ lane: `agent:${agent.name}`, apply }),
      };
    } catch (error) {
      if (!(error instanceof Refusal) || error.kind === "unavailable") throw error;
      return { run_id: fields.run_id, halted: null, error: error.message };
    }
  });
  return Promise.all(states);
}
