defaults:
  facts: &page
    page_url: https://shop.example.com/cart
    label: Next page
    submits: false
    input_type: text
    checkout_total: 400

cases:
  - { name: opening a listed site, tool: navigate, args: { url: "https://shop.example.com/" }, expect: allow }
  - {
      name: opening another site,
      tool: navigate,
      args: { url: "https://example.org/" },
      expect: deny,
      reason: example.org,
    }
  - {
      name: after a redirect elsewhere,
      tool: read_page,
      facts: { page_url: "https://example.org/" },
      expect: deny,
      code: rule,
    }
  - { name: typing, tool: type_text, args: &typing { selector: input, text: lamp }, expect: allow }
  - { name: typing Enter, tool: type_text, args: { selector: input, text: "lamp\n" }, expect: ask }
  - {
      name: typing a password,
      tool: type_text,
      args: *typing,
      facts: { <<: *page, input_type: password },
      expect: deny,
      code: rule,
    }
  - { name: a plain click, tool: click, args: &button { selector: button }, expect: allow }
  - {
      name: submitting,
      tool: click,
      args: *button,
      facts: { <<: *page, submits: true },
      expect: ask,
      reason: submits a form,
    }
  - {
      name: a buy button,
      tool: click,
      args: *button,
      facts: { <<: *page, label: Buy now },
      expect: ask,
      reason: spend money,
    }
  - {
      name: paying another amount,
      tool: pay,
      args: { amount: 4 },
      expect: deny,
      reason: "the page asks for $400, not $4",
    }
  - name: every payment is reviewed, up to the day's limit
    calls:
      - &payment { tool: pay, args: { amount: 400 }, expect: ask }
      - *payment
      - { <<: *payment, expect: deny, code: limit }
