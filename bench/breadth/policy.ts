import assert from "node:assert/strict";
import { SECRET } from "../../test/support/database.ts";
import { whole } from "../rig/figures.ts";
import { basePolicy, below, pick, prose, several, writeYaml } from "./inputs.ts";
import { built } from "./programs.ts";

/** No two share a rule, so nothing is compiled once and reused. */
function generatedTool(index) {
  const [amount, threshold] = [`amount_${index}`, 100 + below(900)];
  return {
    risk: "money",
    summary: `Pay {args.${amount}} for {args.reference}`,
    args: {
      reference: { type: "string", pattern: `^[A-Z]\\d{1,${6 + below(20)}}$` },
      [amount]: {
        type: "money",
        currency: pick(["INR", "USD", "EUR"]),
        ask_above: threshold,
        editable: true,
      },
      notify: { type: "email", optional: true, allowed_domains: [`team${index}.example`] },
    },
    rules: [
      { deny: `facts.account_${index}.owner != user`, reason: "{args.reference} is not of {user}" },
      { ask: `args.${amount} * 2 > ${threshold + below(500)}`, reason: prose(40) },
    ],
  };
}

function caseFor(index) {
  const owner = pick(["asha", "tom"]);
  return {
    name: `case ${index}`,
    user: "asha",
    tool: `tool_${index}`,
    args: { reference: `A${below(1e5)}`, [`amount_${index}`]: 1 + below(40) },
    facts: { [`account_${index}`]: { owner } },
    expect: owner === "asha" ? "allow" : "deny",
  };
}

export async function policy({ rig, database, policyFile, dir, scale, time, timeOnce, countersign }) {
  const count = 100 * scale;
  const tools = Object.fromEntries(several(count, (index) => [`tool_${index}`, generatedTool(index)]));
  const base = basePolicy();
  base.agents.support.tools = Object.keys(tools);
  const file = writeYaml(dir, "policy.yaml", { ...base, tools, limits: [] });
  const cases = writeYaml(dir, "policy.test.yaml", { cases: several(count, caseFor) });
  const size = `${whole(count)} tools`;

  const env = { ...rig.slack.env("socket"), DATABASE_URL: database, COUNTERSIGN_SECRET: SECRET };
  await timeOnce("`doctor`", { samples: 1 }, async () =>
    assert.match(
      await countersign(["doctor", "--policy", policyFile], { env }),
      /All checks passed|Failures: 0/,
    ),
  );

  const { loadPolicy } = await built("policy/load.js");
  await time("Policy load", { size, samples: 3 }, async () =>
    assert.equal((await loadPolicy(file)).tools.size, count),
  );
  await time("`policy check`", { size, samples: 1 }, async () =>
    assert.match(await countersign(["policy", "check", file]), new RegExp(`is valid.* ${count} tools`)),
  );
  await time("`policy test`", { size: `${size} and cases`, samples: 1 }, async () =>
    assert.match(
      await countersign(["policy", "test", cases, "--policy", file]),
      new RegExp(`^${count} cases passed`),
    ),
  );

  let replica;
  await time("`serve`, until ready", { size, samples: 1, before: rig.database }, async (empty) => {
    replica = await rig.replica(empty, file);
  });
  await replica.stop();
}
