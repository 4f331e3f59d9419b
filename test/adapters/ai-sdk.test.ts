import { generateText, simulateReadableStream, stepCountIs, streamText, ToolLoopAgent, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { describe, expect, test } from "vitest";
import { refundInput } from "../../examples/agents/shop.ts";
import { countersigned, resume } from "../../src/adapters/ai-sdk.ts";
import { LARGE, useShop } from "../client/shop.ts";
import { conformance, sceneFor, TOKENS } from "./conformance.ts";

const shop = useShop();
const usage = { inputTokens: { total: TOKENS.input }, outputTokens: { total: TOKENS.output } };
const stopWhen = stepCountIs(20);
const question = [{ role: "user", content: "Refund me" }];

function optionsFor(scene, refund = {}) {
  async function doGenerate({ prompt, abortSignal }) {
    const calls = await scene.think(prompt, prompt.at(-1).role === "tool", abortSignal);
    const content = calls.map(({ id, args }) => ({
      type: "tool-call",
      toolCallId: id,
      toolName: "refund_order",
      input: JSON.stringify(args),
    }));
    return {
      content,
      finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop" },
      usage,
      warnings: [],
    };
  }
  async function doStream(request) {
    const { content, finishReason } = await doGenerate(request);
    return {
      stream: simulateReadableStream({ chunks: [...content, { type: "finish", finishReason, usage }] }),
    };
  }
  const execute = (args, { abortSignal }) => scene.refund(args, abortSignal);
  const tools = { refund_order: tool({ inputSchema: refundInput, execute, ...refund }) };
  return { ...scene.options, model: new MockLanguageModelV4({ doGenerate, doStream }), tools };
}

async function streamed(settings, messages) {
  const result = streamText({ ...settings, messages, stopWhen, onError: () => {} });
  for await (const part of result.stream) {
    if (part.type === "error") throw part.error;
    if (part.type === "abort") throw new Error(part.reason);
  }
  return result;
}

describe.each([
  ["generateText", (settings, messages) => generateText({ ...settings, messages, stopWhen })],
  ["streamText", streamed],
  [
    "ToolLoopAgent",
    (settings, messages) => new ToolLoopAgent({ ...settings, stopWhen }).generate({ messages }),
  ],
])("%s", (_name, generate) => {
  conformance(shop, {
    async start(scene) {
      const result = await generate(countersigned(scene.run, optionsFor(scene)), question);
      return JSON.stringify([...question, ...(await result.responseMessages)]);
    },
    async resume(scene, saved) {
      const messages = await resume(scene.run, JSON.parse(saved), optionsFor(scene));
      if (messages) await generate(countersigned(scene.run, optionsFor(scene)), messages);
      return messages !== undefined;
    },
  });
});

test("an edited generator tool keeps its output's shape and its own toModelOutput", async () => {
  const scene = sceneFor(shop, [LARGE]);
  const options = optionsFor(scene, {
    async *execute({ amount_inr }) {
      yield { paid: 0 };
      yield { paid: amount_inr };
    },
    toModelOutput: ({ output }) => ({
      type: "content",
      value: [{ type: "text", text: `receipt for ${output.paid}` }],
    }),
  });
  const running = generateText({ ...countersigned(scene.run, options), messages: question, stopWhen });
  await shop.approve((await shop.cards(scene.run.id))[0], { amount_inr: 1000 });
  expect((await running).steps[0].toolResults[0].output).toEqual({ paid: 1000 });
  expect(scene.told).toMatch(/Do not redo the original.*receipt for 1000/);
});

test("tools that would escape the guard are refused", () => {
  const scene = sceneFor(shop, [], { pause: true });
  expect(() => countersigned(scene.run, optionsFor(scene, { execute: undefined }))).toThrow(
    "cannot be guarded",
  );
  expect(() => countersigned(scene.run, optionsFor(scene, { needsApproval: true }))).toThrow("needsApproval");
});
