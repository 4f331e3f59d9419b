# yaml-language-server: $schema=../../policy.schema.json
# A shop's agent, with the tools of tau-bench's retail domain. It may read freely, may not touch
# another customer's order, and needs a person for a refund over $500.
#
# The agent's code sends `facts.order` with each call that names an order, and `facts.refund`,
# the dollars that would go back, with each cancellation and return.
version: 1

agents:
  retail:
    keys: [] # Add the hash that `countersign key` prints.
    tools:
      - calculate
      - find_user_id_by_email
      - find_user_id_by_name_zip
      - get_order_details
      - get_product_details
      - get_user_details
      - list_all_product_types
      - transfer_to_human_agents
      - cancel_pending_order
      - return_delivered_order_items
      - exchange_delivered_order_items
      - modify_pending_order_address
      - modify_pending_order_items
      - modify_pending_order_payment
      - modify_user_address

reviews:
  default:
    channel: C0APPROVALS
    users: [U0MEERA]

tools:
  calculate:
    risk: read
    args: { expression: &text { type: string } }
  find_user_id_by_email:
    risk: read
    args: { email: *text }
  find_user_id_by_name_zip:
    risk: read
    args: { first_name: *text, last_name: *text, zip: *text }
  get_product_details:
    risk: read
    args: { product_id: *text }
  get_user_details:
    risk: read
    args: { user_id: *text }
  list_all_product_types:
    risk: read
    args: {}
  transfer_to_human_agents:
    otherwise: allow
    args: { summary: *text }

  get_order_details:
    risk: read
    args: { order_id: *text }
    rules: &own_order
      - name: someone else's order
        deny: facts.order.owner != user
        reason: "{user} does not own order {args.order_id}"

  cancel_pending_order:
    risk: money
    summary: "Cancel order {args.order_id} and refund {facts.refund} to {user}"
    args:
      order_id: *text
      reason: { type: enum, values: [no longer needed, ordered by mistake], editable: true }
    facts: &refund
      refund: { type: money, currency: USD, ask_above: 500 }
    rules: *own_order

  return_delivered_order_items:
    risk: money
    summary: "Refund {facts.refund} to {user} for a return from order {args.order_id}"
    args:
      order_id: *text
      item_ids: &ids { type: list, items: *text }
      payment_method_id: *text
    facts: *refund
    rules: *own_order

  exchange_delivered_order_items: &swap_items
    otherwise: allow
    args: { order_id: *text, item_ids: *ids, new_item_ids: *ids, payment_method_id: *text }
    rules: *own_order
  modify_pending_order_items: *swap_items

  modify_pending_order_payment:
    otherwise: allow
    args: { order_id: *text, payment_method_id: *text }
    rules: *own_order

  modify_pending_order_address:
    otherwise: allow
    args:
      order_id: *text
      <<: &address { address1: *text, address2: *text, city: *text, state: *text, zip: *text, country: *text }
    rules: *own_order

  modify_user_address:
    otherwise: allow
    args:
      user_id: *text
      <<: *address
    rules:
      - name: someone else's address
        deny: args.user_id != user
        reason: "{user} may change only their own address"
