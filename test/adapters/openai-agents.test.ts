import { Agent, handoff, Runner, RunState, tool, toolNamespace, Usage, webSearchTool } from "@openai/agents";
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from "@openai/agents/testing";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { refundInput } from "../../examples/agents/shop.ts";
import { countersigned, resume } from "../../src/adapters/openai-agents.ts";
import { LARGE, SMALL, useShop } from "../client/shop.ts";
import { conformance, sceneFor, TOKENS } from "./conformance.ts";

const shop = useShop();
const usage = new Usage({ inputTokens: TOKENS.input, outputTokens: TOKENS.output });
const runner = new Runner({ tracingDisabled: true });

function supportAgent(scene, refund = {}) {
  const respond = modelResponder(async ({ request }) => {
    const answered = request.input.some(
      ({ type, name }) => type === "function_call_result" && name === "refund_order",
    );
    const calls = await scene.think(request.input, answered, request.signal);
    const output = calls.map(({ id, args }) => functionCall("refund_order", args, { callId: id }));
    return { output: output.length > 0 ? output : [assistantMessage("Done")], usage };
  });
  const execute = (args, _context, { signal }) => scene.refund(args, signal);
  const tools = [
    tool({ name: "refund_order", description: "Refund", parameters: refundInput, execute, ...refund }),
  ];
  return new Agent({ name: "support", model: new ScriptedModel(Array(10).fill(respond)), tools });
}

describe.each([false, true])("with stream: %s", (stream) => {
  async function run(scene, agent, input) {
    const result = await runner.run(agent, input, { stream, signal: scene.run.signal });
    if (stream) {
      await result.completed;
      scene.run.signal.throwIfAborted();
    }
    return result.state.toString();
  }
  conformance(shop, {
    start: (scene) => run(scene, countersigned(scene.run, supportAgent(scene), scene.options), "Refund me"),
    async resume(scene, saved) {
      const agent = countersigned(scene.run, supportAgent(scene), scene.options);
      const state = await RunState.fromString(agent, saved);
      const ready = await resume(scene.run, state, scene.options);
      if (ready) await run(scene, agent, state);
      return ready;
    },
  });
});

test.each([
  ["an agent", (agent) => agent],
  ["a handoff", handoff],
])("%s that is handed off to is guarded too", async (_name, wrap) => {
  const scene = sceneFor(shop, [{ ...LARGE, amount_inr: 5000 }]);
  const support = supportAgent(scene);
  const model = new ScriptedModel([
    { output: [functionCall("transfer_to_support", {}, { callId: "h1" })], usage },
  ]);
  const triage = new Agent({ name: "triage", model, handoffs: [wrap(support)] });
  support.handoffs.push(triage);
  await runner.run(countersigned(scene.run, triage, scene.options), "Refund me");
  expect(scene.told).toContain("refund larger than the order");
  expect(scene.paid()).toEqual([]);
});

test("a model given by name is resolved by the provider and priced by that name", async () => {
  const scene = sceneFor(shop, [SMALL]);
  const support = supportAgent(scene);
  const modelProvider = { getModel: vi.fn(() => support.model) };
  await runner.run(
    countersigned(scene.run, support.clone({ model: "small" }), {
      facts: scene.options.facts,
      modelProvider,
    }),
    "Refund me",
  );
  expect(modelProvider.getModel).toHaveBeenCalledExactlyOnceWith("small");
  expect((await scene.run.step({ costUsd: 0 })).spent_usd).toBe(0.0028);
});

test("a tool with an output schema can still be refused", async () => {
  const scene = sceneFor(shop, [{ ...LARGE, amount_inr: 5000 }, SMALL]);
  const support = supportAgent(scene, {
    outputSchema: z.object({ paid: z.number() }),
    execute: (args) => ({ paid: args.amount_inr }),
  });
  await runner.run(countersigned(scene.run, support, scene.options), "Refund me");
  expect(scene.told).toContain("refund larger than the order");
  expect(scene.told).toContain('{\\"paid\\":300}');
});

test("a namespaced tool does not borrow the rules of its namesake", async () => {
  const scene = sceneFor(shop, []);
  const tools = toolNamespace({ name: "legacy", description: "Old", tools: supportAgent(scene).tools });
  const call = functionCall("refund_order", SMALL, { callId: "c1", namespace: "legacy" });
  const model = new ScriptedModel([
    { output: [call], usage },
    { output: [assistantMessage("Done")], usage },
  ]);
  await runner.run(
    countersigned(scene.run, new Agent({ name: "support", model, tools }), scene.options),
    "Refund me",
  );
  expect(JSON.stringify(model.lastCall.request.input)).toMatch(/not run[^"]*legacy\.refund_order/);
  expect(scene.paid()).toEqual([]);
});

test("tools that would escape the guard are refused", () => {
  const agent = new Agent({ name: "support", tools: [webSearchTool()] });
  expect(() => countersigned(shop.run(), agent)).toThrow("cannot be guarded");
});
