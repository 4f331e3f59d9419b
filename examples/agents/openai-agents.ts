// The OpenAI Agents SDK. The model is scripted, so this needs no provider's key.
import { Agent, Runner, tool, Usage } from "@openai/agents";
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from "@openai/agents/testing";
import { Countersign } from "countersign";
import { countersigned } from "countersign/openai-agents";
import { complaint, fullRefund, orderFacts, refundInput, refundOrder } from "./shop.ts";

const usage = new Usage({ inputTokens: 2000, outputTokens: 200 });
const model = new ScriptedModel([
  { output: [functionCall("refund_order", fullRefund, { callId: "call_1" })], usage },
  modelResponder(({ request }) => ({
    output: [assistantMessage(`The tool said: ${JSON.stringify(request.input.at(-1))}`)],
    usage,
  })),
]);
const refund = tool({
  name: "refund_order",
  description: "Refund an order",
  parameters: refundInput,
  execute: refundOrder,
});
const support = new Agent({ name: "support", model, tools: [refund] });

const run = new Countersign().run({ user: "asha" });
const agent = countersigned(run, support, { modelName: "small", facts: ({ args }) => orderFacts(args) });
const result = await new Runner({ tracingDisabled: true }).run(agent, complaint, { signal: run.signal });
console.log(result.finalOutput);
