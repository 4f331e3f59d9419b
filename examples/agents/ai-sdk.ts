// The Vercel AI SDK. The model is scripted, so this needs no provider's key.
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { Countersign } from "countersign";
import { countersigned } from "countersign/ai-sdk";
import { complaint, fullRefund, orderFacts, refundInput, refundOrder } from "./shop.ts";

const usage = {
  inputTokens: { total: 2000, noCache: 2000, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 200, text: 200, reasoning: 0 },
};
const model = new MockLanguageModelV4({
  modelId: "small",
  async doGenerate({ prompt }) {
    const last = prompt.at(-1);
    if (last?.role === "tool") {
      const text = `The tool said: ${JSON.stringify(last.content)}`;
      return {
        content: [{ type: "text", text }],
        finishReason: { unified: "stop", raw: undefined },
        usage,
        warnings: [],
      };
    }
    return {
      content: [
        {
          type: "tool-call",
          toolCallId: "call_1",
          toolName: "refund_order",
          input: JSON.stringify(fullRefund),
        },
      ],
      finishReason: { unified: "tool-calls", raw: undefined },
      usage,
      warnings: [],
    };
  },
});
const tools = {
  refund_order: tool({ description: "Refund an order", inputSchema: refundInput, execute: refundOrder }),
};

const run = new Countersign().run({ user: "asha" });
const { text } = await generateText({
  ...countersigned(run, { model, tools, facts: ({ args }) => orderFacts(args) }),
  prompt: complaint,
  stopWhen: stepCountIs(5),
});
console.log(text);
