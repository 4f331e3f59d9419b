import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatArg, summarize } from "../../src/policy/describe.ts";
import { judgeLimit } from "../../src/policy/judge-limit.ts";
import { decide, policyWith, reasonOf, SEEDED } from "./support.ts";

const usd = { type: "money", currency: "USD" };
const bounded = { ...usd, ask_above: 10, optional: true };
const listed = { type: "email", allowed_domains: ["acme.com"] };
const cents = { type: "integer", ask_above: 10 };

test.each([
  [{}, {}, "ask"],
  [{ risk: "read" }, { anything: 1 }, "allow"],
  [{ risk: "read", args: {} }, { anything: 1 }, "deny"],
  [{ risk: "destructive", otherwise: "allow" }, {}, "allow"],
  [{ risk: "read", otherwise: "ask" }, {}, "ask"],
  [{ risk: "read", otherwise: "deny" }, {}, "deny"],
  [{ risk: "money", args: { x: bounded } }, { x: 10 }, "allow"],
  [{ risk: "money", args: { x: bounded } }, { x: 10.01 }, "ask"],
  [{ risk: "money", args: { x: bounded } }, {}, "ask"],
  [{ risk: "money", args: { x: usd } }, { x: 1 }, "ask"],
  [{ risk: "money", args: { x: cents } }, { x: 1 }, "allow"],
  [{ risk: "money", args: { x: cents } }, { x: -1 }, "ask"],
  [{ risk: "money", args: { x: usd, quantity: cents } }, { x: 9999, quantity: 1 }, "ask"],
  [{ risk: "money", args: { x: bounded, tip: usd } }, { x: 1, tip: 9999 }, "ask"],
  [{ risk: "money", args: { x: bounded, tip: { ...usd, optional: true } } }, { x: 1 }, "allow"],
  [{ risk: "money", args: { x: bounded, tip: { ...usd, min: 0 } } }, { x: 1, tip: 0 }, "allow"],
  [
    { risk: "external", args: { x: listed, cc: { type: "email" } } },
    { x: "a@acme.com", cc: "b@x.com" },
    "ask",
  ],
  [
    { risk: "external", args: { x: listed, cc: { type: "email", optional: true } } },
    { x: "a@acme.com" },
    "allow",
  ],
  [{ risk: "write", args: { x: bounded } }, { x: 1 }, "ask"],
  [{ risk: "external", args: { x: { type: "email" } } }, { x: "a@acme.com" }, "ask"],
  [{ risk: "external", args: { x: { type: "list", items: listed } } }, { x: ["a@acme.com"] }, "allow"],
  [{ risk: "external", args: { x: { type: "list", items: listed } } }, { x: [] }, "ask"],
  [{ risk: "external", facts: { sender: listed } }, {}, "ask"],
  [{ rules: [{ allow: true }] }, {}, "allow"],
  [{ rules: [{ allow: true }, { ask: true }] }, {}, "ask"],
  [{ rules: [{ allow: true }, { ask: true }, { deny: true }] }, {}, "deny"],
  [{ rules: [{ allow: true }], args: { x: bounded } }, { x: 11 }, "ask"],
  [{ rules: [{ allow: true }, { allow: "facts.absent" }] }, {}, "deny"],
  [{ risk: "read", facts: { sender: { type: "boolean" } } }, {}, "deny"],
  [{ risk: "read", args: { constructor: { type: "string" } } }, { constructor: "x" }, "allow"],
  [{ risk: "read", args: { constructor: { type: "object" } } }, {}, "deny"],
  [{ risk: "read", args: {} }, JSON.parse('{"__proto__": 1}'), "deny"],
])("%j with %j: %s", (tool, args, effect) => {
  expect(decide(policyWith(tool), { args, facts: { sender: "a@acme.com", other: 1 } }).effect).toBe(effect);
});

test("a small amount among the facts does not vouch for an argument that has no ask_above", () => {
  const policy = policyWith({
    risk: "money",
    args: { x: { ...usd, optional: true } },
    facts: { total: bounded },
  });
  expect(decide(policy, { args: { x: 9999 }, facts: { total: 1 } }).effect).toBe("ask");
  expect(decide(policy, { facts: { total: 1 } }).effect).toBe("allow");
});

test("each asking rule names its own review", () => {
  const rules = [
    { ask: true, name: "first" },
    { ask: true, name: "second", review: "default" },
  ];
  expect(decide(policyWith({ review: "finance", rules })).asks).toMatchObject([
    { rule: "first", review: "finance" },
    { rule: "second", review: "default" },
  ]);
});

test("with nobody to ask, a call is denied and the load warns", () => {
  const policy = policyWith({}, { reviews: {} });
  expect(decide(policy)).toMatchObject({ effect: "deny", reason: expect.stringContaining("names nobody") });
  expect(policy.warnings).toEqual([expect.stringContaining("will be denied")]);
});

test("a tool is denied to an agent that does not list it", () => {
  expect(decide(policyWith({ risk: "read" }, { agents: { bot: {} } })).code).toBe("unknown_tool");
});

describe("limits", () => {
  const limited = (limit, tool = {}) =>
    policyWith(
      { risk: "read", ...tool },
      { limits: [{ name: "cap", tools: ["act"], deny_above: 5, ...limit }] },
    );

  test.each([
    [{ sum: "args.x" }, { x: -1 }, "args.x is negative"],
    [{ sum: "args.x" }, { x: -1e-9 }, "args.x is negative"],
    [{ sum: "args.x" }, { x: 1e300 }, "too large"],
    [{ sum: "args.x" }, { x: "1" }, "not a number"],
    [{ sum: "args.x" }, {}, "args.x is missing"],
    [{ per: "args.x" }, {}, "args.x is missing"],
    [{ per: "args.x" }, { x: null }, "is empty"],
    [{ per: ["user", "args.x"] }, { x: "" }, "is empty"],
    [{ deny_above: "facts.cap" }, {}, "facts.cap is missing"],
    [{ ask_above: "args.x" }, { x: null }, "not a number"],
  ])("%j denies %j", (limit, args, reason) => {
    expect(decide(limited(limit), { args })).toMatchObject({
      effect: "deny",
      rule: "cap",
      reason: expect.stringContaining(reason),
    });
  });

  test.each([
    [{}, {}, { amount: 1_000_000n, per: "", window: "all" }],
    [{ sum: "args.x" }, { x: 1e-9 }, { amount: 1n, field: "x" }],
    [{ sum: "args.x * 3" }, { x: 0.1 }, { amount: 300_000n, field: undefined }],
    [{ sum: "size(args.x)" }, { x: [1, 2] }, { amount: 2_000_000n }],
    [
      { per: ["user", "args.x"], deny_above: "1,200.5" },
      { x: 7 },
      { per: '["lena","7"]', denyAbove: 1_200_500_000n },
    ],
  ])("%j measures %j", (limit, args, use) => {
    expect(decide(limited(limit), { args }).limits).toMatchObject([use]);
  });

  test("a recipient has one total however it is spelt", () => {
    const policy = limited({ per: "args.x" }, { args: { x: listed } });
    expect(decide(policy, { args: { x: "Jo <JO@Acme.com>" } }).limits[0].per).toBe("jo@acme.com");
  });

  test.each([
    [listed, "jo@acme.com", "Jo <JO@Acme.com>", "al@acme.com"],
    [
      { type: "list", items: listed },
      ["a@acme.com", "b@acme.com"],
      ["B@acme.com", "a@acme.com"],
      ["a@acme.com"],
    ],
    [{ type: "path", within: "/srv" }, "/srv/a", "./b/../a", "b"],
    [{ type: "url" }, "https://acme.com/a", "https://ACME.com:443/b/../a#x", "https://acme.com/b"],
  ])("a key of type %j is respelt in vain, also beside another key", (x, plain, respelt, other) => {
    for (const per of ["args.x", ["user", "args.x"]]) {
      const keyOf = (value) =>
        decide(limited({ per }, { args: { x } }), { args: { x: value } }).limits[0].per;
      expect(keyOf(respelt)).toBe(keyOf(plain));
      expect(keyOf(other)).not.toBe(keyOf(plain));
    }
  });

  test("counted calls are worded as calls", () => {
    const [use] = decide(limited({ window: "day", deny_above: 1 })).limits;
    expect(judgeLimit(use, 2_000_000n).reason).toBe(
      "cap: this call makes 2 calls today, over the limit of 1 call",
    );
  });
});

describe("text comes from the masked values", () => {
  const secret = 987_654_321;
  test.each([
    [{ rules: [{ deny: true, reason: "{args.x} {args} {args.x + 1} {facts.x} {user}" }] }, secret],
    [{ args: { x: { ...usd, ask_above: 1 } } }, secret],
    [{ args: { x: { type: "list", items: { ...usd, deny_above: 1 } } } }, [secret]],
    [{ args: { x: listed } }, `a@${secret}.test`],
    [{ args: { x: { type: "path", within: "/data" } } }, `/${secret}`],
    [{ args: { x: { type: "object", fields: {} } } }, { [secret]: 1 }],
  ])("%j", (tool, x) => {
    const shown = { user: "[masked]", args: { x: "[masked]" }, facts: { x: "[masked]" } };
    const verdict = decide(policyWith(tool), { user: `${secret}`, args: { x }, facts: { x }, shown });
    expect(verdict.effect).not.toBe("allow");
    expect(reasonOf(verdict)).not.toMatch(/987,?654/);
  });

  test("in a limit too", () => {
    const policy = policyWith(
      { risk: "read" },
      { limits: [{ name: "cap", tools: ["act"], sum: "args.x", deny_above: 1 }] },
    );
    const [use] = decide(policy, { args: { x: secret }, shown: { args: { x: "[masked]" } } }).limits;
    expect(judgeLimit(use, use.amount).reason).toContain("a masked amount");
  });
});

describe("summaries", () => {
  const describeCall = (summary, args) =>
    summarize(policyWith({ summary }), { agent: "bot", tool: "act", user: "lena", args, facts: {} });

  test.each([
    [undefined, {}, "Run act for lena"],
    ["{{{args.x}}} {size(args.y)} {args.y[0]}", { x: "{user}", y: [true] }, "{{user}} 1 true"],
    ["To {args.x}", {}, "To (none)"],
    ["{args.x}.", { x: "a\r\n\u202eb" }, "a b."],
    ["{args.x}", { x: "y".repeat(201) }, `${"y".repeat(200)}…`],
  ])("%s", (summary, args, text) => {
    expect(describeCall(summary, args)).toBe(text);
  });

  test.each([
    ["USD", 12.5, "$12.50"],
    ["INR", 120_000, "₹1,20,000"],
    ["JPY", 1200, "¥1,200"],
    ["USD", 1.005, "$1.005"],
    ["USD", "[masked]", "[masked]"],
  ])("%s %s is written %s", (currency, value, text) => {
    expect(formatArg(policyWith({ args: { x: { type: "money", currency } } }), "act", "x", value)).toBe(text);
  });
});

test("any JSON gets a verdict and a summary, and only an owner's small amount is allowed", () => {
  const policy = policyWith({
    risk: "money",
    summary: "{args.x} {facts}",
    args: { x: bounded },
    rules: [{ deny: "facts.owner != user" }],
  });
  const value = (likely) => fc.oneof(likely, fc.jsonValue({ stringUnit: "binary" }));
  const check = (x, owner) => {
    const call = { agent: "bot", tool: "act", user: "lena", args: { x }, facts: { owner } };
    const isFine =
      owner === "lena" && typeof x === "number" && x > 0 && x <= 10 && /^\d+(\.\d\d?)?$/.test(String(x));
    expect(decide(policy, call).effect === "allow").toBe(isFine);
    expect(summarize(policy, call).isWellFormed()).toBe(true);
  };
  fc.assert(fc.property(value(fc.integer({ min: -5, max: 15 })), value(fc.constant("lena")), check), SEEDED);
});

test("a reason holds no half of a character, wherever a rule cuts the text", () => {
  const policy = policyWith({ rules: [{ deny: "true == true", reason: "{args.text.substring(0, 5)}" }] });
  expect(reasonOf(decide(policy, { args: { text: "Nice😀 thanks" } }))).toBe("Nice\uFFFD");
});
