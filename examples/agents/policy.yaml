# The policy that the example agents run under. Replace the keys (`countersign key`) and the Slack ids.
version: 1

agents:
  support:
    keys: ["sha256:4d25b7920b389a66f0c2f265b145519aa821b431e96eaa7d2927b8e9ef275cdb"] # "test-agent-key"
    tools: [get_order_status, refund_order]
    budget:
      run: { steps: 8, usd: 0.02 }

operators:
  omar:
    keys: ["sha256:0ff86987c8ca08303de41f67acd9dda633b6ac174e05534d0d365f8299ae30fc"] # "test-operator-key"
    slack_user: U0OMAR

on_call:
  channel: C0ONCALL
  users: [U0OMAR]

reviews:
  default:
    channel: C0APPROVALS
    users: [U0MEERA, U0OMAR]

models:
  small: { input_usd_per_million: 0.50, output_usd_per_million: 2.00 }

tools:
  get_order_status:
    risk: read
    args:
      order_id: { type: string }

  refund_order:
    risk: money
    summary: "Refund {args.amount_inr} to {user} for order {args.order_id}"
    args:
      order_id: { type: string }
      amount_inr: { type: money, currency: INR, ask_above: 500, editable: true }
    rules:
      - deny: facts.order.owner != user
        reason: "{user} does not own {args.order_id}"
      - deny: args.amount_inr > facts.order.amount_inr
        reason: refund larger than the order
