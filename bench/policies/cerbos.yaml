# Cerbos has no third answer, so an ask is a denial here.
apiVersion: api.cerbos.dev/v1
resourcePolicy:
  version: default
  resource: call
  rules:
    - actions: [get_order_status]
      effect: EFFECT_ALLOW
      roles: [customer]
      condition: { match: { expr: R.attr.facts.order.owner == P.id } }
    - actions: [refund_order]
      effect: EFFECT_ALLOW
      roles: [customer]
      condition:
        match:
          expr: >
            R.attr.facts.order.owner == P.id && R.attr.args.amount_inr > 0 &&
            R.attr.args.amount_inr <= 500 && R.attr.args.amount_inr <= R.attr.facts.order.amount_inr
    - actions: [send_email]
      effect: EFFECT_ALLOW
      roles: [customer]
      condition: { match: { expr: R.attr.args.to.endsWith("@acme.com") } }
