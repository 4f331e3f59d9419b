defaults:
  user: lena
  facts: { order: { owner: lena }, refund: 500 }

cases:
  - { name: a product can be read, tool: get_product_details, args: { product_id: "42" }, expect: allow }
  - { name: a customer reads their order, tool: get_order_details, args: { order_id: W1 }, expect: allow }
  - name: another customer's order is closed
    user: tom
    tool: get_order_details
    args: { order_id: W1 }
    expect: deny
    reason: tom does not own order W1
  - name: an unknown order is closed
    tool: get_order_details
    args: { order_id: W9 }
    facts: {}
    expect: deny
    reason: facts.order is missing
  - name: a refund of $500 runs
    tool: cancel_pending_order
    args: &cancel { order_id: W1, reason: no longer needed }
    expect: allow
  - name: one cent more needs a person
    tool: cancel_pending_order
    args: *cancel
    facts: { order: { owner: lena }, refund: 500.01 }
    expect: ask
    reason: $500.01
  - name: a refund of unknown size is denied
    tool: return_delivered_order_items
    args: { order_id: W1, item_ids: ["7"], payment_method_id: gift_card_1 }
    facts: { order: { owner: lena } }
    expect: deny
    reason: facts.refund is missing
