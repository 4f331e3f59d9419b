# The rules that shop.rego and cerbos.yaml give the peers, plus a limit that they cannot keep.
version: 1
models:
  small: { input_usd_per_million: 0.50, output_usd_per_million: 2.00 }
agents:
  support:
    keys: ["sha256:4d25b7920b389a66f0c2f265b145519aa821b431e96eaa7d2927b8e9ef275cdb"] # test-agent-key
    tools: [get_order_status, refund_order, send_email]
    max_pending: { run: 100, agent: 1000000 }
operators:
  omar:
    keys: ["sha256:0ff86987c8ca08303de41f67acd9dda633b6ac174e05534d0d365f8299ae30fc"] # test-operator-key
    slack_user: U0OMAR
on_call: { channel: C0ONCALL, users: [U0OMAR] }
reviews:
  default: { channel: C0APPROVALS, users: [U0MEERA, U0OMAR], expires_after: 1d }
tools:
  get_order_status:
    risk: read
    args:
      order_id: { type: string }
    rules:
      - &theirs
        deny: facts.order.owner != user
        reason: "{args.order_id} is not an order of {user}"
  refund_order:
    risk: money
    summary: "Refund {args.amount_inr} to {user} for order {args.order_id}"
    args:
      order_id: { type: string }
      amount_inr: { type: money, currency: INR, ask_above: 500, deny_above: 20000, editable: true }
    rules:
      - *theirs
      - { deny: args.amount_inr > facts.order.amount_inr, reason: more than the order cost }
  send_email:
    risk: external
    args:
      to: { type: email, allowed_domains: [acme.com] }
      body: { type: string }
limits:
  - {
      name: refunds per user,
      tools: [refund_order],
      sum: args.amount_inr,
      per: user,
      window: day,
      deny_above: 10000000,
    }
