# yaml-language-server: $schema=../../policy.schema.json
# A shop's support agent. Small refunds run by themselves, larger ones go to a person, and no series
# of refunds can add up to more than the order cost. The agent's code sends `facts.order`.
version: 1

agents:
  support:
    keys: [] # Add the hash that `countersign key` prints.
    owner: support-lead@example.com
    tools: [get_order, refund_order, send_email, close_account]
    budget:
      run: { steps: 20, usd: 0.25, seconds: 300 }
      user_per_day: { usd: 2 }
      per_day: { usd: 100 }
    breaker: { denials: 5, within: 1m }

models:
  small: { input_usd_per_million: 0.50, output_usd_per_million: 2.00 }

on_call:
  channel: "#agents-on-call"
  groups: ["@on-call"]

reviews:
  default:
    channel: "#support-approvals"
    groups: ["@support-leads"]
    remind_after: 15m
    escalate: { to: finance, after: 30m }
  finance:
    channel: "#finance-approvals"
    groups: ["@finance"]
    quorum: 2
    expires_after: 1d

tools:
  get_order:
    risk: read
    args:
      order_id: { type: string }
    facts: &order
      order:
        type: object
        fields:
          owner: { type: string }
          total: { type: money, currency: USD }
    rules:
      - &own_order
        name: someone else's order
        deny: facts.order.owner != user
        reason: "order {args.order_id} belongs to another customer"

  refund_order:
    risk: money
    summary: "Refund {args.amount} to {user} for order {args.order_id}"
    args:
      order_id: { type: string }
      amount: { type: money, currency: USD, ask_above: 50, deny_above: 5000, editable: true }
    facts: *order
    rules:
      - *own_order
      - name: more than the order
        deny: args.amount > facts.order.total
        reason: "{args.amount} is more than the order's {facts.order.total}"
      - name: large refund
        ask: args.amount > 1000
        review: finance
        reason: finance signs refunds over $1,000

  send_email:
    risk: external
    summary: "Email {args.to}: {args.subject}"
    args:
      to: { type: email, allowed_domains: [example.com] }
      subject: { type: string, max_length: 200, editable: true }
      body: { type: string, editable: true }

  close_account:
    risk: destructive
    summary: "Close the account of {args.account}"
    args:
      account: { type: string }
    rules:
      - name: someone else's account
        deny: args.account != user
        reason: customers can close only their own account

limits:
  # A refund split into small ones is judged by its total.
  - name: refunds per order
    tools: [refund_order]
    sum: args.amount
    per: args.order_id
    ask_above: 50
    deny_above: facts.order.total
  - { name: emails per customer, tools: [send_email], per: user, window: hour, deny_above: 2 }
