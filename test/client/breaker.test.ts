import { expect, onTestFinished, test } from "vitest";
import { Countersign } from "../../src/client/index.ts";
import { AGENT_KEY, shopPolicy } from "../slack/support/policy.ts";
import { openWorld } from "../support/service.ts";

test("a run that trips the breaker says that it was halted", async () => {
  const policy = JSON.parse(shopPolicy());
  policy.agents.support.breaker = { denials: 2, within: "1m" };
  const world = await openWorld({ policy: JSON.stringify(policy) });
  onTestFinished(world.close);
  const run = new Countersign({ url: world.url, key: AGENT_KEY }).run();
  for (const callId of ["first", "second"]) await run.check({ tool: "no_such_tool", args: {}, callId });
  expect(run.halted.message).toMatch(/^The run was halted\. Its last call was denied: .*no_such_tool/);
});
