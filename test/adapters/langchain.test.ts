import { fakeModel } from "@langchain/core/testing";
import { Command, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { toolsCondition } from "@langchain/langgraph/prebuilt";
import { AIMessage, createAgent, tool, toolStrategy } from "langchain";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { refundInput } from "../../examples/agents/shop.ts";
import { CountersignedToolNode, chargeMessage, countersigned } from "../../src/adapters/langchain.ts";
import { LARGE, useShop } from "../client/shop.ts";
import { conformance, sceneFor, TOKENS } from "./conformance.ts";

const shop = useShop();
const usage_metadata = {
  input_tokens: TOKENS.input,
  output_tokens: TOKENS.output,
  total_tokens: TOKENS.input + TOKENS.output,
};
const question = { messages: [{ role: "user", content: "Refund me" }] };

/** `fakeModel` answers at once, so the scene thinks first and then scripts it. */
function modelFor(scene) {
  const model = fakeModel();
  model.bindTools = () => model;
  const generate = model._generate.bind(model);
  model._generate = async (messages, options) => {
    const calls = await scene.think(
      messages.map(({ content }) => content),
      messages.at(-1).type === "tool",
      options.signal,
    );
    const tool_calls = calls.map((call) => ({ ...call, name: "refund_order" }));
    model.respond(new AIMessage({ content: "", tool_calls, usage_metadata }));
    return generate(messages, options);
  };
  return model;
}

const toolsFor = (scene) => [
  tool((args, { signal }) => scene.refund(args, signal), {
    name: "refund_order",
    description: "Refund",
    schema: refundInput,
  }),
];

function agentFor(scene, checkpointer, run = scene.run) {
  return createAgent({
    model: modelFor(scene),
    tools: toolsFor(scene),
    checkpointer,
    middleware: [countersigned(run, scene.options)],
  });
}

function graphFor(scene, checkpointer) {
  const model = modelFor(scene);
  return new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }, config) => {
      const message = await model.invoke(messages, config);
      await chargeMessage(scene.run, message, scene.options);
      return { messages: [message] };
    })
    .addNode("tools", new CountersignedToolNode(scene.run, toolsFor(scene), scene.options))
    .addEdge(START, "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model")
    .compile({ checkpointer });
}

const configFor = ({ run }) => ({ configurable: { thread_id: run.id }, signal: run.signal });

describe.each([
  ["createAgent", agentFor],
  ["a StateGraph", graphFor],
])("%s", (_name, build) => {
  conformance(shop, {
    async start(scene) {
      const saver = new MemorySaver();
      await build(scene, saver).invoke(question, configFor(scene));
      return { storage: saver.storage, writes: saver.writes };
    },
    async resume(scene, saved) {
      const saver = Object.assign(new MemorySaver(), structuredClone(saved));
      const result = await build(scene, saver).invoke(null, configFor(scene));
      return result.__interrupt__ === undefined;
    },
  });

  test("a resume value is no approval", async () => {
    const scene = sceneFor(shop, [LARGE], { pause: true });
    const graph = build(scene, new MemorySaver());
    await graph.invoke(question, configFor(scene));
    const [card] = await shop.cards(scene.run.id);
    const { __interrupt__ } = await graph.invoke(
      new Command({ resume: { approved: true } }),
      configFor(scene),
    );
    expect(__interrupt__[0].value.countersign).toMatchObject([{ id: card.id, callId: "call_0" }]);
    expect(scene.paid()).toEqual([]);

    await shop.approve(card, { amount_inr: 1000 });
    await graph.invoke(new Command({ resume: true }), configFor(scene));
    expect(scene.paid()).toEqual([1000]);
    const { values } = await graph.getState(configFor(scene));
    expect(values.messages.at(-2).text).toContain("Do not redo the original");
  });
});

test("an agent that is built once finds each invocation's run", async () => {
  const scene = sceneFor(shop, [LARGE]);
  const agent = agentFor(scene, undefined, ({ configurable }) => shop.run({ id: configurable.thread_id }));
  const running = agent.invoke(question, configFor(scene));
  await shop.approve((await shop.cards(scene.run.id))[0]);
  await running;
  expect(scene.paid()).toEqual([1200]);
});

test("a structured answer is charged too", async () => {
  const run = shop.run();
  const responseFormat = toolStrategy(z.object({ done: z.boolean() }));
  const tool_calls = [{ id: "c1", name: responseFormat[0].name, args: { done: true } }];
  const model = fakeModel().respond(
    new AIMessage({ content: "", tool_calls, usage_metadata, response_metadata: { model_name: "small" } }),
  );
  const result = await createAgent({ model, responseFormat, middleware: [countersigned(run)] }).invoke(
    question,
  );
  expect(result.structuredResponse).toEqual({ done: true });
  expect((await run.step({ costUsd: 0 })).spent_usd).toBe(0.0014);
});

test("a step with no token counts is an error, never free", async () => {
  await expect(chargeMessage(shop.run(), new AIMessage("Hello"), { modelName: "small" })).rejects.toThrow(
    "no token use",
  );
});
