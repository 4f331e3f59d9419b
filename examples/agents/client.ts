// The client alone, with no framework.
import { Countersign } from "countersign";
import { complaint, fullRefund, orderFacts, refundOrder } from "./shop.ts";

const run = new Countersign().run({ user: "asha" });
const refund = run.tool("refund_order", refundOrder, { facts: orderFacts });

await run.step({ model: "small", inputTokens: 2000, outputTokens: 200 });
const outcome = await refund(fullRefund, { evidence: [{ label: "Customer's message", text: complaint }] });
console.log(outcome.status === "ran" ? `${outcome.result}. ${outcome.reason}` : `Denied: ${outcome.reason}`);
