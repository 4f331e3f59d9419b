import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decide, policyWith, reasonOf, SEEDED } from "./support.ts";

const judge = (field, value) =>
  decide(policyWith({ risk: "read", args: { x: field } }), { args: { x: value } });

/** Each type: its declaration, values that pass, and values that are denied with part of the reason. */
const TYPES = [
  [
    { type: "string", max_length: 3, pattern: "[a-zé😀]+" },
    ["é😀😀"],
    [
      [1, "must be text"],
      ["abcd", "at most 3"],
      ["a1", "must match"],
      ["a\n", "must match"],
      [null, "must be text"],
    ],
  ],
  [{ type: "string", optional: true }, [null, ""], [[false, "must be text"]]],
  [
    { type: "integer", min: -1, max: "1,200" },
    [-1, 1200],
    [
      [1.5, "whole"],
      [2 ** 53, "whole"],
      [-2, "at least -1"],
      [1201, "at most 1200"],
      ["1", "not text"],
    ],
  ],
  [
    { type: "number" },
    [-0.5],
    [
      [Infinity, "must be a number"],
      [true, "must be a number"],
    ],
  ],
  [
    { type: "boolean" },
    [false],
    [
      ["true", "true or false"],
      [0, "true or false"],
    ],
  ],
  [
    { type: "enum", values: ["a", 2] },
    ["a", 2],
    [
      ["2", "one of: a, 2"],
      ["A", "one of"],
      [["a"], "one of"],
    ],
  ],
  [
    { type: "money", currency: "usd" },
    [0.01, 19.99, 1.1, 9_999_999_999_999.99],
    [
      [0.1 + 0.2, "2 decimals"],
      [1e-7, "2 decimals"],
      [1e13, "too large"],
      [-0, "more than zero"],
    ],
  ],
  [{ type: "money", currency: "JPY" }, [100], [[0.5, "0 decimals"]]],
  [
    { type: "money", currency: "KWD", min: 0 },
    [0, 1.005],
    [
      [1.0005, "3 decimals"],
      [-1, "at least"],
    ],
  ],
  [
    {
      type: "list",
      max_items: 2,
      items: { type: "object", fields: { qty: { type: "integer", deny_above: 5 } } },
    },
    [[], [{ qty: 5 }]],
    [
      [{}, "must be a list"],
      [[{ qty: 1 }, { qty: "1" }], "x[1].qty must be a number"],
      [[{ qty: 1, price: 0 }], "price is not a member of x[0]"],
      [[{ qty: 6 }], "over the limit"],
      [[{}, {}, {}], "at most 2 items"],
      [[[]], "x[0] must be an object"],
    ],
  ],
  [
    { type: "email", allowed_domains: ["Acme.com", "*.corp.test", "bücher.test"] },
    [
      "a@acme.com",
      "o'neil+x@acme.com",
      " a@acme.com , B <b@acme.com>",
      '"Doe, Jo" <jo@acme.com>',
      "José <josé@acme.com>",
      '"a@acme.com" <a@acme.com>',
      "a@eu.corp.test",
      "a@bücher.test",
      "J. Doe <j@acme.com>",
    ],
    [
      ["a@acme.com, x@evil.com", "evil.com"],
      ["a@sub.acme.com", "sub.acme.com"],
      ["a@corp.test", "corp.test"],
      ["a@evilcorp.test", "evilcorp.test"],
      ["a@аcme.com", "not allowed"],
      ["a@ａcme.com", "not allowed"],
      ['"x@evil.com" <a@acme.com>', "display name"],
      ["a@acme.com (x@evil.com)", "comment"],
      ...[
        "",
        "a",
        "a@acme.com.",
        "a@acme.com; x@evil.com",
        "a@acme.com x@evil.com",
        "a@acme.com\r\nBcc: x",
        '"x@evil.com"@acme.com',
        "x%evil.com@acme.com",
        "evil.com!x@acme.com",
        "team: a@acme.com;",
        "team:;",
        "a@[192.0.2.1]",
        "a@acme.com\u202e",
        `a@acme.com ${"(".repeat(500)}`,
      ].map((value) => [value, "must be an email address"]),
      ["<@evil.com:a@acme.com>", "address"],
      [`${"a".repeat(4000)}@acme.com`, "at most 4,000"],
    ],
  ],
  [
    { type: "url", allowed_hosts: ["api.acme.test", "*.cdn.test", "db.acme.test:8443"] },
    [
      "https://api.acme.test",
      "HTTPS://API.acme.test:443/a@b?c=d",
      "https://eu.cdn.test/x",
      "https://db.acme.test:8443/",
    ],
    [
      ["https://evil.test/api.acme.test", "evil.test"],
      ["https://evil.test#.cdn.test", "evil.test"],
      ["https://evilcdn.test", "evilcdn.test"],
      ["https://api.acme.test:8443", ":8443"],
      ["http://api.acme.test", "the scheme http"],
      ["https://api.acme.test@evil.test", "user name"],
      ["https://3221225985/", "192.0.2.1"],
      ...[
        "api.acme.test",
        "//api.acme.test",
        "https:api.acme.test",
        "https:///api.acme.test",
        "https://api.acme.test\\@evil.test",
        "https://api.ac\tme.test",
        "javascript:void(0)",
      ].map((value) => [value, "must be a full URL"]),
    ],
  ],
  [
    { type: "path", within: ["/data/", "/scratch"] },
    ["/data", "/data/a/../b", "notes/résumé 100%.txt", "/scratch/x", "..hidden"],
    [
      ["..", "is /,"],
      ["/data/../srv/x", "/srv/x"],
      ["/database/x", "/database/x"],
      ["a/../../srv", "/srv"],
      ...["", "~/x", "$HOME/x", "..\\x", "C:/x", "file:///srv", "%2e%2e/x", "a\0b", " /srv"].map((value) => [
        value,
        "must be a plain path",
      ]),
    ],
  ],
];

describe.each(TYPES)("%j", (field, accepted, refused) => {
  test.each(accepted.map((value) => [value]))("accepts %j", (value) => {
    expect(judge(field, value)).toMatchObject({ effect: "allow" });
  });

  test.each(refused)("denies case %#", (value, reason) => {
    const verdict = judge(field, value);
    expect(verdict).toMatchObject({ effect: "deny", field: "x" });
    expect(reasonOf(verdict)).toContain(reason);
  });
});

test("every whole number of cents is money, and counts as exactly that", () => {
  const limits = [{ name: "total", tools: ["act"], sum: "args.x", deny_above: 1 }];
  const policy = policyWith({ risk: "read", args: { x: { type: "money", currency: "USD" } } }, { limits });
  const counts = (cents) => {
    expect(decide(policy, { args: { x: Number(`${cents}e-2`) } }).limits[0].amount).toBe(cents * 10_000n);
    expect(decide(policy, { args: { x: Number(`${cents}1e-3`) } }).code).toBe("invalid_args");
  };
  fc.assert(fc.property(fc.bigInt({ min: 1n, max: 10n ** 14n - 1n }), counts), SEEDED);
});

test("an accepted email value names no other domain", () => {
  const policy = policyWith({
    risk: "external",
    args: { x: { type: "email", allowed_domains: ["acme.com"] } },
  });
  const piece = fc.constantFrom("a@acme.com", "<a@acme.com>", ...'<>"(),;: \\', "Jo");
  const around = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(""));
  const isDenied = (before, after) =>
    decide(policy, { args: { x: `${before}x@evil.com${after}` } }).effect === "deny";
  fc.assert(fc.property(around, around, isDenied), { ...SEEDED, numRuns: 2000 });
});
