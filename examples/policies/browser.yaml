# yaml-language-server: $schema=../../policy.schema.json
# A browser agent. It reads and fills in pages freely, and asks before it submits or pays.
# The browser's driver, not the model, describes the page and the element in `facts`.
version: 1

agents:
  shopper:
    keys: [] # Add the hash that `countersign key` prints.
    tools: [navigate, read_page, type_text, click, pay]
    guard: { scan_injection: true }

reviews:
  default: { channel: "#browser-approvals", groups: ["@operations"], expires_after: 10m, claim_within: 5m }

tools:
  navigate:
    risk: external
    args:
      url: &listed_site { type: url, allowed_hosts: [shop.example.com, "*.shop.example.com"] }

  read_page:
    risk: read
    args: {}
    # A link or a redirect can lead off the listed sites, so each action checks where the browser is.
    facts: { page_url: *listed_site }

  type_text:
    otherwise: allow
    summary: "Type into {args.selector} on {facts.page_url}"
    args:
      selector: { type: string }
      text: { type: string, max_length: 2000, editable: true }
    facts:
      page_url: *listed_site
      input_type: { type: string }
    rules:
      - { name: passwords, deny: 'facts.input_type == "password"', reason: the agent never types passwords }
      - { name: enter key, ask: 'args.text.matches(r"[\r\n]")', reason: a line break can submit the form }

  click:
    summary: "Click “{facts.label}” on {facts.page_url}"
    args:
      selector: { type: string }
    facts:
      page_url: *listed_site
      label: { type: string }
      submits: { type: boolean }
    rules:
      - { name: submitting, ask: facts.submits, reason: this click submits a form }
      - {
          name: buying,
          ask: 'facts.label.matches(r"(?i)\b(buy|pay|order|subscribe)\b")',
          reason: this click may spend money,
        }
      - { name: plain click, allow: "!facts.submits" }

  pay:
    risk: money
    summary: "Pay {args.amount} on {facts.page_url}"
    args:
      amount: { type: money, currency: USD, ask_above: 0, deny_above: 500 }
    facts:
      page_url: *listed_site
      checkout_total: { type: money, currency: USD }
    rules:
      - name: another total
        deny: args.amount != facts.checkout_total
        reason: "the page asks for {facts.checkout_total}, not {args.amount}"

limits:
  - { name: purchases, tools: [pay], sum: args.amount, window: day, deny_above: 1000 }
