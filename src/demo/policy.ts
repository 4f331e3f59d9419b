import { GET_ORDER } from "../setup/starter.ts";

/** The demo's policy, as YAML so that people can read it. Its times are short enough to watch. */
export function demoPolicy(hashes: { agent: string; operator: string }): string {
  return `version: 1

agents:
  support:
    keys: ["${hashes.agent}"]
    owner: olga@acme.com
    tools: [get_order, track_parcel, refund_order, send_voucher, send_email, delete_account]
    budget:
      run: { steps: 8, usd: 0.02 }
    breaker: { denials: 4, within: 1m }

models:
  small: { input_usd_per_million: 0.50, output_usd_per_million: 2.00 }

operators:
  omar: { keys: ["${hashes.operator}"], slack_user: U0OMAR, email: omar@acme.com }

on_call: { channel: "#on-call", users: [omar@acme.com] }
audit: { channel: "#audit" }

reviews:
  default:
    channel: "#approvals"
    users: [meera@acme.com, kiran@acme.com, omar@acme.com]
    remind_after: 2m
    escalate: { to: managers, after: 3m }
    expires_after: 10m
  managers: { channel: "#managers", users: [olga@acme.com] }
  live chat:
    channel: "#approvals"
    users: [meera@acme.com, kiran@acme.com]
    remind_after: 15s
    escalate: { to: managers, after: 25s }
    expires_after: 45s
  finance: { channel: "#approvals", groups: ["@finance"], quorum: 2, expires_after: 10m }
  security: { channel: "#security", groups: ["@security"], expires_after: 10m }

tools:
  ${GET_ORDER}

  track_parcel:
    risk: read
    args:
      order_id: { type: string }
    rules: [*own_order]

  refund_order:
    risk: money
    otherwise: allow # The limit below asks about the rest.
    summary: "Refund {args.amount_inr} to {user} for order {args.order_id}"
    args:
      order_id: { type: string }
      amount_inr: { type: money, currency: INR, deny_above: 20000, editable: true }
    facts:
      order:
        type: object
        fields:
          amount_inr: { type: money, currency: INR }
    rules:
      - *own_order
      - { allow: args.amount_inr <= 500, reason: a small refund }

  send_voucher:
    risk: money
    review: live chat
    summary: "Send {user} a voucher for {args.amount_inr}"
    args:
      amount_inr: { type: money, currency: INR, ask_above: 100, editable: true }

  send_email:
    risk: external
    summary: "Email {args.to}"
    args:
      to: { type: email, allowed_domains: [acme.com] }
      body: { type: string }

  delete_account:
    risk: destructive
    summary: "Delete the account of {args.account}"
    args:
      account: { type: string }
    rules:
      - deny: args.account != user
        reason: "{user} may delete only their own account"
      - { name: store credit, ask: facts.credit_inr > 0, review: finance, reason: the account still holds store credit }
      - { name: erasure, ask: "true", review: security, reason: personal data is erased for good }

limits:
  - name: refunds per order
    tools: [refund_order]
    sum: args.amount_inr
    per: args.order_id
    ask_above: 500
    deny_above: facts.order.amount_inr
`;
}
