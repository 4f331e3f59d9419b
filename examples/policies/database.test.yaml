defaults:
  user: lena
  facts: { matching_rows: 1 }

cases:
  - {
      name: a small read runs,
      tool: select_rows,
      args: &read { table: orders, columns: [id], limit: 1000 },
      expect: allow,
    }
  - {
      name: an unlisted table,
      tool: select_rows,
      args: { <<: *read, table: users },
      expect: deny,
      reason: table must be one of,
    }
  - { name: a large read needs a person, tool: select_rows, args: { <<: *read, limit: 1001 }, expect: ask }
  - {
      name: a huge read,
      tool: select_rows,
      args: { <<: *read, limit: 10001 },
      expect: deny,
      reason: over the limit,
    }
  - {
      name: a negative row limit,
      tool: select_rows,
      args: { <<: *read, limit: -1 },
      expect: deny,
      reason: at least 1,
    }
  - {
      name: every column at once,
      tool: select_rows,
      args: { <<: *read, columns: ["*"] },
      expect: deny,
      code: invalid_args,
    }
  - {
      name: a private column,
      tool: select_rows,
      args: { <<: *read, columns: [id, payment_token] },
      expect: deny,
      code: rule,
    }
  - name: paging adds up
    calls:
      - { tool: select_rows, args: *read, expect: allow }
      - { tool: select_rows, args: *read, expect: allow }
      - { tool: select_rows, args: *read, expect: ask, reason: rows read }
  - name: one row is updated without a review
    tool: update_rows
    args: &update { table: shipments, set: { status: lost }, where: { id: 7 } }
    expect: allow
  - {
      name: several rows need a person,
      tool: update_rows,
      args: *update,
      facts: { matching_rows: 12 },
      expect: ask,
    }
  - {
      name: too many rows,
      tool: update_rows,
      args: *update,
      facts: { matching_rows: 101 },
      expect: deny,
      code: rule,
    }
  - {
      name: deleting needs a person,
      tool: delete_rows,
      args: { table: shipments, where: { id: 7 } },
      expect: ask,
    }
  - {
      name: deleting needs a filter,
      tool: delete_rows,
      args: { table: shipments, where: {} },
      expect: deny,
      reason: needs a filter,
    }
