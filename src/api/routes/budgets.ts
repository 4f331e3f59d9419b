import { fromDollars, meterId, toDollars } from "../../budgets/meter.ts";
import { grant } from "../../budgets/operations.ts";
import { windowOf } from "../../budgets/windows.ts";
import { Refusal } from "../../errors.ts";
import type { Allowance } from "../../policy/types.ts";
import { storableId } from "../../secrets/storable-id.ts";
import type { Core } from "../../service/core.ts";
import type { Api } from "../api.ts";
import { actorOf } from "../authenticate.ts";
import { type GrantRequest, grantAnswer, grantRequest } from "../operator-contract.ts";

async function meterNamed(core: Core, { agent, run_id, user }: GrantRequest): Promise<string> {
  if (run_id && user) throw new Refusal("invalid", "Name a run or a user, not both.");
  if (run_id) return meterId("run", agent, await storableId(core.keyring, run_id));
  const today = windowOf(core.policy().timeZone, "day", core.now());
  return user
    ? meterId("userPerDay", agent, await storableId(core.keyring, user), today)
    : meterId("perDay", agent, "", today);
}

function allowanceOf(amounts: Record<string, number>): Allowance {
  const exact = Object.entries(amounts).map(([name, amount]) => [
    name,
    name === "usd" ? fromDollars(amount) : BigInt(amount),
  ]);
  return Object.fromEntries(exact);
}

export function budgetRoutes(app: Api, core: Core): void {
  app.post(
    "/v1/grants",
    {
      config: { roles: ["operator"] },
      schema: { summary: "Grant more of a budget", body: grantRequest, response: { 200: grantAnswer } },
    },
    async ({ principal, body }) => {
      const amounts = body.amounts && allowanceOf(body.amounts);
      const meter = await grant(core, {
        meter: await meterNamed(core, body),
        by: actorOf(principal),
        amounts,
      });
      const granted = Object.entries(meter.granted ?? {}).map(([name, amount]) => [
        name,
        name === "usd" ? toDollars(amount) : Number(amount),
      ]);
      return { granted: Object.fromEntries(granted) };
    },
  );
}
