# Each policy is refused, with `says` in the message. `tool` is short for the body of one tool, from line 3.
- { policy: "", says: "p.yaml:1: the file is empty" }
- { policy: "- a", says: "the file must be a set of keys" }
- { policy: "version: 2", says: "p.yaml:1: version is not a known value" }
- {
    policy: "version: 1\nagnets: {}",
    says: 'p.yaml:2: unknown key "agnets" in the file (did you mean agents?)',
  }
- { policy: "tools: {}\n\ntools: {}", says: "p.yaml:3: tools is given twice" }
- { policy: "tools: { __proto__: {} }", says: "__proto__ cannot be a key" }
- { policy: "tools:\n\ta: {}", says: "indent with spaces" }
- { policy: "version: 1\n---\nversion: 1", says: "remove the second ---" }
- { policy: "tools: &a { t: *a }", says: "no anchor &a" }
- { policy: "tools: { \"a\\0\": {} }", says: "NUL" }
- { policy: "time_zone: Asia/Calcuta", says: "did you mean Asia/Calcutta" }
- { policy: "time_zone: IST", says: "IST is not a time zone" }
- { policy: "claim_within: 60", says: "claim_within must be a duration" }
- { policy: "claim_within: 1 week", says: "claim_within must be a duration" }
- { policy: "claim_within: 0s", says: "between 1ms" }
- { policy: "agents: { a: { keys: [plain-key] } }", says: "must be a key's hash" }
- {
    policy: "agents: { a: { tools: [refnd] } }\ntools: { refund: {} }",
    says: "no tool named refnd (did you mean refund?)",
  }
- { policy: "agents: { a: { budget: { per_day: { seconds: 1 } } } }", says: 'unknown key "seconds"' }
- { policy: "agents: { a: { budget: { run: { usd: -1 } } } }", says: "must not be negative" }
- { policy: "agents: { a: { budget: { run: { steps: 1.5 } } } }", says: "must be a whole number" }
- { policy: "guard: { scan_pii: no }", says: "must be true or false" }
- { policy: "guard: { entities: [creditcard] }", says: "did you mean credit_card?" }
- { policy: "models: { m: { input_usd_per_million: 1 } }", says: "output_usd_per_million is missing" }
- { policy: "webhooks: { w: { url: ftp://a.test, secret_env: S } }", says: "http or https" }
- { policy: "on_call: { channel: C01 }", says: "on_call has nobody in it" }
- {
    policy: "reviews:\n  default:\n    channel: #approvals\n    users: [U01]",
    says: "p.yaml:3: reviews.default.channel has no value (give one or remove the key; an unquoted # starts a YAML comment",
  }
- { policy: "reviews:\n  default:\n    groups:\n      - @leads", says: "quote text that starts with" }
- { policy: "reviews: { r: { channel: approvals, users: [U01] } }", says: 'or a quoted "#name"' }
- { policy: "reviews: { r: { channel: C01, users: [meera] } }", says: "must be a Slack user id" }
- { policy: "reviews: { r: { channel: C01, users: [] } }", says: "the review r has nobody in it" }
- {
    policy: "reviews: { r: { channel: C01, users: [a@x.test, A@x.test], quorum: 2 } }",
    says: "needs 2 approvals and lists only 1",
  }
- { policy: "reviews: { r: { channel: C01, users: [U01], quorum: 0 } }", says: "must be at least 1" }
- {
    policy: "reviews: { r: { channel: C01, users: [U01], remind_after: 2h } }",
    says: "after the request has expired",
  }
- {
    policy: "reviews: { r: { channel: C01, users: [U01], escalate: { to: r, after: 1m } } }",
    says: "escalates to itself",
  }
- {
    policy: "reviews: { r: { channel: C01, users: [U01], escalate: { to: boss, after: 1m } } }",
    says: "no review named boss",
  }
- { policy: "limits: [{ name: l, tools: [t], deny_above: 1 }]", says: "no tool named t" }
- { policy: "tools: { t: {} }\nlimits: [{ name: l, tools: [t] }]", says: "needs ask_above or deny_above" }
- {
    policy: "tools: { t: {} }\nlimits: [{ name: l, tools: [t], ask_above: 1 }]",
    says: "no review named default",
  }
- { policy: "tools: { t: {} }\nlimits: [{ name: l, tools: [t], deny_above: '1,20' }]", says: "is ambiguous" }
- {
    policy: "tools: { t: {} }\nlimits: [&l { name: l, tools: [t], deny_above: 1 }, *l]",
    says: "two limits are named l",
  }
- {
    policy: "tools: { t: { args: { s: { type: string } } } }\nlimits: [{ name: l, tools: [t], sum: args.s, deny_above: 1 }]",
    says: "gives a string, not a number",
  }
- policy: |
    tools:
      a: { args: { x: { type: money, currency: USD } } }
      b: { args: { x: { type: money, currency: INR } } }
    limits: [{ name: l, tools: [a, b], sum: args.x, deny_above: 1 }]
  says: "p.yaml:4: l adds USD to INR"
- {
    tool: "risk: destrutive",
    says: "p.yaml:3: tools.t.risk is not a known value (did you mean destructive?)",
  }
- { tool: "review: finance", says: "no review named finance" }
- {
    tool: "rules:\n  - deny: ! (args.a > 5)",
    says: "p.yaml:4: YAML reads a leading ! as a tag and drops it (quote the condition",
  }
- { tool: "rules:\n  - deny: !facts.ok", says: "quote the condition" }
- { tool: "rules:\n  - deny: !has(facts.a) || facts.b", says: "quote the condition" }
- { tool: "rules:\n  - deny: !(args.a > 5)", says: "quote the condition" }
- { tool: "risk: !!str read", says: "as a tag" }
- { tool: "rules: [{ deny: true, ask: true }]", says: "exactly one of" }
- { tool: "rules: [{ reason: why }]", says: "exactly one of" }
- { tool: "rules: [{ deny: true, review: r }]", says: "only an ask rule" }
- { tool: "rules: [{ deny: 'args.a >' }]", says: "does not compile" }
- { tool: "rules: [{ deny: 'arg.a > 1' }]", says: "did you mean args?" }
- { tool: "rules: [{ deny: 'args.a > 1,200' }]", says: "without commas" }
- { tool: "rules: [{ deny: 'args.a > 1 and args.b' }]", says: "&&" }
- { tool: "rules: [{ deny: 'user == “a”' }]", says: "straight quotes" }
- { tool: "rules: [{ deny: user }]", says: "gives a string, not true or false" }
- { tool: "rules: [{ deny: size(args) }]", says: "gives a number" }
- { tool: "rules: [{ deny: args.a * 2 }]", says: "not true or false" }
- { tool: 'rules: [{ deny: ''user.matches("(?=a)")'' }]', says: "patterns are RE2" }
- { tool: "rules: [{ deny: user.matches(args.a) }]", says: "written out in quotes" }
- {
    tool: "args: { amount: { type: number } }\nrules: [{ deny: args.amount }]",
    says: 'p.yaml:4: "args.amount" gives a number',
  }
- {
    tool: "args: { amount: { type: number } }\nrules: [{ deny: args.amuont > 1 }]",
    says: "args.amuont is not an argument of t (did you mean amount?)",
  }
- { tool: "args: {}\nrules: [{ deny: '[1].exists(n, has(args.x))' }]", says: "args.x is not an argument" }
- { tool: "args: { a: { type: string } }\nrules: [{ deny: args.a == 5 }]", says: "compared with a number" }
- {
    tool: "args: { a: { type: enum, values: [DELETE] } }\nrules: [{ deny: 'args.a == \"delete\"' }]",
    says: "did you mean DELETE?",
  }
- { tool: "args: {}\nsummary: 'Pay {args.x}'", says: "args.x is not an argument" }
- { tool: "summary: 'Pay {args.x'", says: "has no partner" }
- { tool: "summary: {user}", says: "put it in quotes" }
- { tool: "args:", says: "tools.t.args has no value" }
- { tool: "args: { a: string }", says: "such as { type: string }" }
- { tool: "args: { a: { type: money } }", says: "needs currency" }
- { tool: "args: { a: { type: money, currency: RUPEE } }", says: "not a currency" }
- { tool: "args: { a: { type: number, ask_above: 1,200 } }", says: "a comma ends the value" }
- { tool: "args: { a: { type: number, ask_above: 1,000 } }", says: "a comma ends the value" }
- { tool: "args: { a: { type: number, ask_above: .inf } }", says: "cannot be kept exactly" }
- { tool: "args: { a: { type: enum, values: [9007199254740993] } }", says: "cannot be kept exactly" }
- { tool: "args: { a: { type: number, ask_above: 9, deny_above: 1 } }", says: "nobody would be asked" }
- { tool: "args: { a: { type: string, allowed_domains: [a.test] } }", says: "allowed_domains does not apply" }
- { tool: "args: { a: { type: url, allowed_hosts: ['https://a.test'] } }", says: "not a bare domain" }
- { tool: "args: { a: { type: path, within: data } }", says: "not an absolute path" }
- { tool: "facts: { order.owner: { type: string } }", says: "nest it" }
- { tool: "facts: { a: { type: string, editable: true } }", says: "only a top-level argument" }
- { tool: "lookups: { a: { url: 'https://{args.a}.test/' } }", says: "fixed host" }
- { tool: "lookups: { a: { url: 'https://a.test{args.a}' } }", says: "fixed host" }
- { tool: "lookups: { a: { url: 'https://a.test/{facts.a}' } }", says: "only args, user" }
- { policy: "version:\u00a01\ntools: {}", says: "non-breaking spaces" }
