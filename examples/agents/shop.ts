// The business that the example agents work for.
import { z } from "zod";

export const refundInput = z.object({ order_id: z.string(), amount_inr: z.number() });
export type Refund = z.infer<typeof refundInput>;

const orders = new Map([["A100", { owner: "asha", amount_inr: 1200 }]]);

export const complaint = "My laptop arrived cracked. Please refund order A100.";
export const fullRefund: Refund = { order_id: "A100", amount_inr: 1200 };

/** What the shop itself knows, whatever the model says. */
export function orderFacts(args: { order_id?: unknown }): Record<string, unknown> {
  return { order: orders.get(String(args.order_id)) };
}

export function refundOrder({ order_id, amount_inr }: Refund): string {
  console.log(`Paid ₹${amount_inr} for ${order_id}`);
  return `Refunded ₹${amount_inr}`;
}
