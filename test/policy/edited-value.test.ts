import fc from "fast-check";
import { expect, test } from "vitest";
import { parseEdited } from "../../src/policy/edited-value.ts";
import { formatValue } from "../../src/policy/format.ts";
import { policyWith, SEEDED } from "./support.ts";

const fieldOf = (x) => policyWith({ args: { x } }).tools.get("act").args.get("x");
const rupees = { type: "money", currency: "INR" };

test.each([
  [rupees, "1,000", 1000],
  [rupees, " ₹1,000.50 ", 1000.5],
  [rupees, "1,20,000", 120_000],
  [rupees, "INR 5", 5],
  [rupees, "5 inr", 5],
  [rupees, ".5", 0.5],
  [{ ...rupees, optional: true }, " ", null],
  [{ type: "integer" }, "-3", -3],
  [{ type: "number" }, "1.200", 1.2],
  [{ type: "boolean" }, "False", false],
  [{ type: "enum", values: ["Fast", 2] }, "fast", "Fast"],
  [{ type: "enum", values: ["Fast", 2] }, "2", 2],
  [{ type: "string" }, " two\nlines ", " two\nlines "],
  [{ type: "email" }, " a@acme.com ", "a@acme.com"],
  [{ type: "list" }, '[1, "a"]', [1, "a"]],
  [{ type: "object" }, '{"a": null}', { a: null }],
])("%j reads %j", (field, text, value) => {
  expect(parseEdited(fieldOf(field), text)).toEqual({ ok: true, value });
});

test.each([
  [rupees, "1,20", "ambiguous"],
  [rupees, "1.200,50", "ambiguous"],
  [rupees, "1.200", "ambiguous"],
  [rupees, "0,500", "ambiguous"],
  [rupees, "$10", "must be in INR"],
  [rupees, "10 USD", "must be in INR"],
  [rupees, "1k", "not a number"],
  [rupees, "0x10", "not a number"],
  [rupees, "₹", "not a number"],
  [rupees, "-5", "more than zero"],
  [rupees, "0.001", "2 decimals"],
  [rupees, "", "needs a value"],
  [{ type: "integer" }, "9007199254740993", "too many digits"],
  [{ type: "integer" }, "1.5", "whole number"],
  [{ type: "integer" }, "1.000", "ambiguous"],
  [{ type: "boolean" }, "maybe", "true or false"],
  [{ type: "enum", values: ["a"] }, "b", "one of: a"],
  [{ type: "string" }, "a\0", "NUL"],
  [{ type: "list" }, "a, b", "must be JSON"],
  [{ type: "list" }, "{}", "must be a list"],
  [{ type: "list" }, "[9007199254740993]", "too large"],
  [{ type: "object" }, '{"to": "a", "to": "b"}', "duplicate key"],
  [{ type: "object" }, '{"__proto__": {}}', "__proto__"],
  [{ type: "object" }, "null", "must be an object"],
])("%j refuses %j", (field, text, cause) => {
  expect(parseEdited(fieldOf(field), text)).toEqual({ ok: false, error: expect.stringContaining(cause) });
});

test.each(["INR", "USD", "EUR", "CHF", "CAD"])("an amount of %s reads back as it is shown", (currency) => {
  const field = fieldOf({ type: "money", currency });
  const readsBack = (cents) => parseEdited(field, formatValue(field, cents / 100)).value === cents / 100;
  fc.assert(fc.property(fc.integer({ min: 1 }), readsBack), SEEDED);
});
