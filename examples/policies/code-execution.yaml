# yaml-language-server: $schema=../../policy.schema.json
# An agent that runs code, and only in a sandbox. Countersign provides no sandbox and cannot tell
# what code will do: the agent's host isolates it, and describes that isolation in `facts.sandbox`.
version: 1

agents:
  coder:
    keys: [] # Add the hash that `countersign key` prints.
    tools: [run_code]
    budget:
      run: { calls: 50, seconds: 900 }

reviews:
  default: { channel: "#sandbox-approvals", groups: ["@security"] }

tools:
  run_code:
    summary: "Run {args.language} code in a {facts.sandbox.kind} sandbox"
    args:
      language: { type: enum, values: [python, javascript] }
      code: { type: string, max_length: 20000 }
      timeout_seconds: { type: integer, min: 1, ask_above: 60, deny_above: 600, editable: true }
    facts:
      sandbox:
        type: object
        fields:
          kind: { type: enum, values: [microvm, gvisor] }
          network: { type: boolean }
          holds_credentials: { type: boolean }
    rules:
      - { name: credentials, deny: facts.sandbox.holds_credentials, reason: the sandbox holds credentials }
      - { name: network, ask: facts.sandbox.network, reason: this code can reach the network }
      - { name: sealed sandbox, allow: "!facts.sandbox.network" }
