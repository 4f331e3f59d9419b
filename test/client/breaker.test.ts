import { expect, test } from "vitest";
import { Countersign } from "../../src/client/index.ts";
import { KEYS, setUp } from "../support/service.ts";

test("a run that trips the breaker says that it was halted", async () => {
  const world = await setUp({
    policy(policy) {
      policy.agents.support.breaker = { denials: 2, within: "1m" };
    },
  });
  const run = new Countersign({ url: world.url, key: KEYS.support }).run();
  for (const callId of ["first", "second"]) await run.check({ tool: "no_such_tool", args: {}, callId });
  expect(run.halted.message).toMatch(/^The run was halted\. Its last call was denied: .*no_such_tool/);
});
