import { createGuard } from "../../guard/guard.ts";
import type { Policy } from "../../policy/types.ts";
import { type Ruling, rulingOf } from "../ruling.ts";
import { Totals } from "../totals.ts";
import type { CaseCall } from "./case-file.ts";

export type Outcome = Ruling & { code: string };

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
    if (inspection.blocked) return { effect: "deny", code: "guard", reason: inspection.blocked, reviews: [] };

    const shown = {
      user: user && (await guard.mask(user)),
      args: inspection.masked,
      facts: await guard.mask(facts),
    };
    const { judgement } = this.#totals.judge({ agent, tool, user, args, facts, now, shown });
    if (judgement.effect === "deny") return { ...rulingOf(judgement), code: judgement.code };

    if (call.answer !== "reject") this.#totals.move([], judgement.holds);
    return { ...rulingOf(judgement), code: judgement.effect === "ask" ? "needs_review" : "allowed" };
  }
}
