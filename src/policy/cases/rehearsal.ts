import { whyAsked } from "../../approvals/judge.ts";
import { createGuard } from "../../guard/guard.ts";
import { Totals } from "../../replay/totals.ts";
import type { Effect, Policy } from "../types.ts";
import type { CaseCall } from "./case-file.ts";

export type Outcome = { decision: Effect; code: string; reason: string; reviews: string[] };

/** Decides a sequence of calls offline, with the guard, and with running totals kept in memory. */
export class Rehearsal {
  readonly #totals: Totals;

  constructor(private readonly policy: Policy) {
    this.#totals = new Totals(policy);
  }

  async decide(call: CaseCall): Promise<Outcome> {
    const { agent, tool, user, args, facts, now } = call;
    // Findings are not kept, so their hashes are not needed.
    const guard = createGuard((this.policy.agents.get(agent) ?? this.policy).guard, () => "");
    const inspection = await guard.inspect({
      id: "test",
      tool,
      args,
      exempt: this.policy.tools.get(tool)?.exempt,
    });
    if (inspection.blocked)
      return { decision: "deny", code: "guard", reason: inspection.blocked, reviews: [] };

    const shown = {
      user: user && (await guard.mask(user)),
      args: inspection.masked,
      facts: await guard.mask(facts),
    };
    const { judgement } = this.#totals.judge({ agent, tool, user, args, facts, now, shown });
    if (judgement.effect === "deny")
      return { decision: "deny", code: judgement.code, reason: judgement.reason, reviews: [] };

    if (call.answer !== "reject") this.#totals.move([], judgement.holds);
    if (judgement.effect === "allow")
      return { decision: "allow", code: "allowed", reason: judgement.reason, reviews: [] };
    const reviews = [...new Set(judgement.asks.map((ask) => ask.review))];
    return { decision: "ask", code: "needs_review", reason: whyAsked(judgement.asks), reviews };
  }
}
