import type { Actor } from "../audit/entry.ts";
import { Refusal } from "../errors.ts";
import type { Books } from "../ledger/books.ts";
import type { Allowance, Policy } from "../policy/types.ts";
import { runKey } from "../runs/run.ts";
import { addAmounts, overruns, whySpent } from "./allowance.ts";
import { MEASURES, type Meter } from "./meter.ts";

export interface Grant {
  meter: string;
  by: Actor;
  /** The stop that this answers. Naming it makes a second click do nothing. */
  stop?: number;
  /** By default the policy's allowance over again, on top of what was overspent. */
  amounts?: Allowance;
}

export function applyGrant(books: Books, policy: Policy, grant: Grant): Meter {
  const meter = books.need("meters", grant.meter);
  const allowance = meter && policy.agents.get(meter.agent)?.budget[meter.kind];
  if (!meter || !allowance)
    throw new Refusal("not_found", "There is no such budget, or nothing was charged to it.");
  const stop = meter.stop?.seq;
  if (grant.stop === undefined ? !stop && !grant.amounts : grant.stop !== stop) {
    const advice = grant.stop === undefined ? " To raise it anyway, name an amount." : "";
    throw new Refusal(
      "conflict",
      `This budget is not stopped: more has already been granted, or it was never spent.${advice}`,
    );
  }

  const limited = MEASURES.filter((measure) => allowance[measure] !== undefined);
  if (grant.amounts && !limited.some((measure) => grant.amounts?.[measure])) {
    throw new Refusal(
      "invalid",
      `That would raise nothing: this budget limits only ${limited.join(" and ")}.`,
    );
  }

  const overspent = overruns(meter, allowance, books.now).map(({ measure, used, allowed }) => [
    measure,
    used - allowed,
  ]);
  const granted = grant.amounts
    ? addAmounts({}, grant.amounts)
    : addAmounts(addAmounts({}, allowance), Object.fromEntries(overspent));
  const raised = { ...meter, granted: addAmounts(meter.granted, granted) };
  const stillSpent = whySpent(raised, allowance, books.now);
  if (stillSpent) throw new Refusal("invalid", `That is not enough to go on. ${stillSpent}.`);

  const { id, kind, agent, subject } = meter;
  const run = kind === "run" && subject ? books.need("runs", runKey({ agent, runId: subject })) : undefined;
  const data = { meter: id, kind, subject, name: grant.by.name, stop: stop ?? 0, granted };
  const resumed = { ...raised, stop: undefined };
  books.put("meters", id, resumed);
  books.record(
    { type: "budget_grant", actor: grant.by.id, agent, run_id: run?.runId, run_no: run?.no, data },
    true,
  );
  return resumed;
}
