import { expect, test } from "vitest";
import { decide, policyWith } from "./support.ts";

const args =
  JSON.parse(`{"amount": 300, "cents": 0.1, "big": 1000000.1, "text": "ab'c", "zero": 0, "nan": "NaN",
  "list": [1, 2.5], "map": {"a": 1}, "none": null, "slow": "${"a".repeat(5000)}!"}`);
const facts = { yes: true, word: "true", one: 1, none: null, placed: "2030-01-05T10:00:00Z" };
const NOW = Date.parse("2030-01-07T10:00:00Z");

function run(condition, call = {}) {
  return decide(policyWith({ risk: "read", rules: [{ deny: condition }] }), {
    args,
    facts,
    now: NOW,
    ...call,
  });
}

test.each([
  "args.amount * 2 == 600",
  "2 * args.amount == 600",
  "args.amount / 8 == 37.5",
  "args.amount % 7 == 6",
  "1 + 0.5 == 1.5",
  "args.amount - 1 - 1 == 298",
  "args.amount - (1 - 1) == 300",
  "-args.amount < -1",
  "7 / 2 == 3",
  "(1 + 2) * 3 == 9",
  "args.cents + 0.2 == 0.3",
  "args.cents * 3 == 0.3",
  "args.big - 1000000 == 0.1",
  "1.1 * 100 == 110",
  "args.amount == 300",
  "args.amount in [100, 300]",
  "1 in args.list",
  "size(args.list) * args.amount == 600",
  "size(args.map) == args.map.a",
  "double(args.amount) == 300",
  "double(args.amount) * 2 == 600",
  "int(args.amount) == 300.0",
  `args.text + "d" == "ab'cd"`,
  "args.list + [3.0] == [1.0, 2.5, 3.0]",
  'args["map"].a == 1',
  '{"k": 1}["k"] == 1',
  "args.list.map(n, n * 2).exists(n, n == 5)",
  "args.list.all(n, n > 0)",
  "cel.bind(n, args.amount + 1, n > 300)",
  'args.text.matches("^ab")',
  'args.text.matches(r"\\w$")',
  '[args.text].exists(t, t.matches("(?i)AB"))',
  '!args.slow.matches("^(a+)+$")',
  "args.none == null",
  "!has(args.other)",
  "facts.yes == true",
  "(facts.yes ? 1 : 2) == 1",
  'now - timestamp(facts.placed) > duration("47h")',
  'now.getHours("Asia/Kolkata") == 15',
  'agent == "bot" && tool == "act" && user == "lena"',
  'host("https://A.test:1/x") == "a.test"',
  'cleanPath("a/../b/") == "b"',
  "facts.absent == 1 || true",
  "args.amount > 1 // a comment",
])("%s holds", (condition) => {
  expect(run(condition)).toMatchObject({ effect: "deny", code: "rule" });
  expect(run(`!(${condition}\n)`).effect).toBe("allow");
});

test.each([
  ["facts.order.owner != user", "facts.order is missing"],
  ["facts.word == true", "true or false with another kind"],
  ["false != facts.one", "true or false with another kind"],
  ["facts.none == true", "true or false with another kind"],
  ["facts.word", "neither true nor false"],
  ["args.text > 5", "do not fit together"],
  ["args.none > 5", "do not fit together"],
  ["args.zero / args.zero > 1", "no finite number"],
  ["double(args.nan) > 1", "no finite number"],
  ["args.map[args.text] == 1", "a key that it reads is missing"],
  ['duration(args.slow) > duration("1h")', "a duration is too long"],
  ["int(args.text) > 1", "could not be checked"],
  ["timestamp(args.text) > now", "could not be checked"],
  ['host(args.text) == ""', "not of the form"],
])("%s fails, which denies and quotes no value", (condition, cause) => {
  const verdict = run(condition);
  expect(verdict).toMatchObject({
    effect: "deny",
    code: "rule_error",
    reason: expect.stringContaining(cause),
  });
  expect(verdict.reason).not.toContain(args.text);
});

test("an absent user equals nothing, not even a null owner", () => {
  expect(run("facts.none != user", { user: undefined })).toMatchObject({
    code: "rule_error",
    reason: expect.stringContaining("has no user"),
  });
});

test.each(['"x"', "null", "{}", "0", "false", '{"name": "Object"}'])(
  "a key named constructor that holds %s is data",
  (json) => {
    const data = JSON.parse(
      `{"constructor": ${json}, "__proto__": {"admin": true}, "n": 2, "in": [{"constructor": ${json}, "n": 1}]}`,
    );
    for (const condition of [
      "args.n == 2",
      "has(args.constructor)",
      '"n" in facts',
      "!has(args.admin)",
      'args["in"].all(item, item.n == 1)',
      "size(args) == 4",
      "args.n == 2 && (args.constructor == facts.constructor)",
    ]) {
      expect([condition, run(condition, { args: data, facts: data }).code]).toEqual([condition, "rule"]);
    }
  },
);

test("what an object inherits is not data", () => {
  expect(run("has(args.constructor) || has(args.toString)").effect).toBe("allow");
  expect(run("args.constructor").reason).toContain("args.constructor is missing");
});
