defaults:
  user: lena
  facts: { order: { owner: lena, total: 120 } }

cases:
  - { name: a customer reads their order, tool: get_order, args: { order_id: A1 }, expect: allow }
  - name: another customer's order is closed
    user: tom
    tool: get_order
    args: { order_id: A1 }
    expect: deny
    reason: belongs to another customer
  - name: a refund cannot exceed the order
    tool: refund_order
    args: { order_id: A1, amount: 120.01 }
    expect: deny
    reason: $120.01 is more than the order's $120
  - name: finance also signs a large refund
    tool: refund_order
    args: { order_id: A2, amount: 1500 }
    facts: { order: { owner: lena, total: 2000 } }
    expect: ask
    reviews: [default, finance]
  - name: a split refund is judged by its total
    calls:
      - &forty { tool: refund_order, args: { order_id: A1, amount: 40 }, expect: allow }
      - { <<: *forty, expect: ask, reason: this call makes $80 }
      - { <<: *forty, expect: ask, answer: reject }
      - { <<: *forty, expect: ask, reason: this call makes $120 }
      - { <<: *forty, expect: deny, code: limit }
  - name: two emails an hour
    calls:
      - &email
        tool: send_email
        args: { to: lena@example.com, subject: Your order, body: It has shipped. }
        now: 2030-01-07T10:00:00Z
        expect: allow
      - *email
      - { <<: *email, now: "2030-01-07T10:59:59Z", expect: deny, code: limit }
      - { <<: *email, now: "2030-01-07T11:00:00Z" }
  - name: mail stays inside the company
    tool: send_email
    args: { to: "lena@example.com, x@example.org", subject: Hello, body: Hello }
    expect: deny
    reason: example.org
  - { name: closing an account needs a person, tool: close_account, args: { account: lena }, expect: ask }
  - { name: an unlisted tool is denied, tool: drop_table, expect: deny, code: unknown_tool }
