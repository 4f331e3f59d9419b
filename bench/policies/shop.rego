package shop

default decision := "deny"

decision := "allow" if {
	input.tool == "get_order_status"
	is_string(input.args.order_id)
	input.facts.order.owner == input.user
}

decision := refund(input.args.amount_inr) if {
	input.tool == "refund_order"
	is_string(input.args.order_id)
	input.facts.order.owner == input.user
	input.args.amount_inr > 0
	input.args.amount_inr <= 20000
	input.args.amount_inr <= input.facts.order.amount_inr
}

decision := "allow" if {
	input.tool == "send_email"
	endswith(input.args.to, "@acme.com")
}

refund(amount) := "allow" if amount <= 500

else := "ask"
