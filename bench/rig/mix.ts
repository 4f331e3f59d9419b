// The requests that every system is sent. `@name@` is filled in anew for each.

const order = (owner) => ({ order: { owner, amount_inr: 1200 } });
const read = { tool: "get_order_status", args: { order_id: "A@order@" } };
const refund = (amount_inr) => ({
  tool: "refund_order",
  args: { order_id: "A@order@", amount_inr },
  facts: order("@user@"),
});
const email = (to) => ({
  tool: "send_email",
  args: { to, body: "Hello, your order A@order@ left our warehouse today and should reach you by Friday." },
  facts: {},
});

export const ASKED = { ...refund(900), want: "ask" };

/** `share` is in twentieths. The two with none are checked and not timed. */
export const MIX = [
  { share: 11, want: "allow", ...read, facts: order("@user@") },
  { share: 5, want: "allow", ...refund(149.5) },
  { share: 2, want: "allow", ...email("@user@@acme.com") },
  { share: 1, want: "deny", ...read, facts: order("someone-else") },
  { share: 1, want: "deny", ...refund(5000) },
  { share: 0, want: "deny", ...email("x@elsewhere.example") },
  { share: 0, ...ASKED },
];

export function requestOf({ tool, args, facts }) {
  return { run_id: "@run@", call_id: "@call@", user: "@user@", tool, args, facts };
}

export function filled(template, values) {
  return JSON.parse(JSON.stringify(template).replace(/@(\w+)@/g, (_, name) => values[name]));
}

let made = 0;

/** A request of its own run and user, for benchmarks that send from Node. */
export function fresh(kind = MIX[0], values = {}) {
  made += 1;
  const unique = `${process.pid}-${made}`;
  return filled(requestOf(kind), {
    run: `run-${unique}`,
    call: `call_${made}`,
    user: `u${unique}`,
    order: made,
    ...values,
  });
}
