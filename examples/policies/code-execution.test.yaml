defaults:
  tool: run_code
  args: &code { language: python, code: print(1 + 1), timeout_seconds: 10 }
  facts: { sandbox: &sealed { kind: microvm, network: false, holds_credentials: false } }

cases:
  - { name: a sealed sandbox, expect: allow }
  - { name: no sandbox, facts: {}, expect: deny, reason: facts.sandbox is missing }
  - {
      name: the model claims a sandbox,
      args: { <<: *code, sandbox: true },
      facts: {},
      expect: deny,
      code: invalid_args,
    }
  - {
      name: a plain process,
      facts: { sandbox: { <<: *sealed, kind: process } },
      expect: deny,
      reason: must be one of,
    }
  - {
      name: a flag sent as text,
      facts: { sandbox: { <<: *sealed, network: "false" } },
      expect: deny,
      reason: must be true or false,
    }
  - {
      name: with a network,
      facts: { sandbox: { <<: *sealed, network: true } },
      expect: ask,
      reason: reach the network,
    }
  - {
      name: with credentials,
      facts: { sandbox: { <<: *sealed, holds_credentials: true } },
      expect: deny,
      code: rule,
    }
  - { name: a long run, args: { <<: *code, timeout_seconds: 300 }, expect: ask }
