// LangChain's agent. The model is scripted, so this needs no provider's key.
import { fakeModel } from "@langchain/core/testing";
import { Countersign } from "countersign";
import { countersigned } from "countersign/langchain";
import { AIMessage, createAgent, tool } from "langchain";
import { complaint, fullRefund, orderFacts, refundInput, refundOrder } from "./shop.ts";

const metadata = {
  usage_metadata: { input_tokens: 2000, output_tokens: 200, total_tokens: 2200 },
  response_metadata: { model_name: "small" },
};
const model = fakeModel()
  .respond(
    new AIMessage({
      content: "",
      tool_calls: [{ id: "call_1", name: "refund_order", args: fullRefund }],
      ...metadata,
    }),
  )
  .respond((messages) => new AIMessage({ content: `The tool said: ${messages.at(-1)?.text}`, ...metadata }));
const tools = [
  tool(refundOrder, { name: "refund_order", description: "Refund an order", schema: refundInput }),
];

const run = new Countersign().run({ user: "asha" });
const agent = createAgent({
  model,
  tools,
  middleware: [countersigned(run, { facts: ({ args }) => orderFacts(args) })],
});
const { messages } = await agent.invoke(
  { messages: [{ role: "user", content: complaint }] },
  { signal: run.signal },
);
console.log(messages.at(-1)?.text);
