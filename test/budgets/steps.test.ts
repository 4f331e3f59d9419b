import { expect, test } from "vitest";
import { setUp } from "../support/service.ts";

test("a step sent again after its model's price has changed is the same step", async () => {
  const world = await setUp();
  const step = { step_id: "s1", model: "small", input_tokens: 2000, output_tokens: 200 };
  const first = await world.step("run-1", step);
  await world.setPolicy((policy) => {
    policy.models.small.input_usd_per_million = 1;
  });
  expect(await world.step("run-1", step)).toEqual(first);
  const swapped = { ...step, input_tokens: 200, output_tokens: 2000 };
  expect(await world.step("run-1", swapped)).toMatchObject({ status: 409 });
});
