# yaml-language-server: $schema=../../policy.schema.json
# A database agent. Its tools take a table and filters instead of SQL, because no pattern can tell
# what a statement will do. Give its database role the same tables and no others.
version: 1

agents:
  analyst:
    keys: [] # Add the hash that `countersign key` prints.
    tools: [select_rows, update_rows, delete_rows]

reviews:
  default: { channel: "#data-approvals", groups: ["@data-owners"] }

tools:
  select_rows:
    risk: read
    summary: "Read up to {args.limit} rows of {args.table}"
    args:
      table: { type: enum, values: [orders, products, shipments] }
      columns: { type: list, max_items: 50, items: { type: string, pattern: "[a-z_][a-z0-9_]*" } }
      where: { type: object, optional: true }
      limit: { type: integer, min: 1, ask_above: 1000, deny_above: 10000, editable: true }
    rules:
      - name: private columns
        deny: args.columns.exists(column, column in ["billing_address", "payment_token"])
        reason: billing_address and payment_token cannot be read

  # The agent's code counts the rows that `where` matches and sends `facts.matching_rows`.
  update_rows:
    risk: write
    summary: "Update {facts.matching_rows} rows of {args.table}"
    args:
      table: &writable { type: enum, values: [shipments] }
      set: { type: object }
      where: { type: object }
    facts: &matching
      matching_rows: { type: integer, min: 0, deny_above: 100 }
    rules:
      - &needs_filter
        name: no filter
        deny: size(args.where) == 0
        reason: a change needs a filter
      - { name: one row, allow: facts.matching_rows <= 1 }

  delete_rows:
    risk: destructive
    summary: "Delete {facts.matching_rows} rows of {args.table}"
    args:
      table: *writable
      where: { type: object }
    facts: *matching
    rules: [*needs_filter]

limits:
  # Paging through a table is still an export.
  - {
      name: rows read,
      tools: [select_rows],
      sum: args.limit,
      per: user,
      window: hour,
      ask_above: 2000,
      deny_above: 50000,
    }
