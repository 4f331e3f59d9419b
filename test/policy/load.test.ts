import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { summarize } from "../../src/policy/describe.ts";
import { generateKey, hashKey } from "../../src/policy/keys.ts";
import { loadPolicy, parsePolicy } from "../../src/policy/load.ts";
import { nearMatches } from "../../src/policy/near.ts";
import { decide, policyWith, refusalOf, SEEDED } from "./support.ts";

const example = readFileSync("examples/policies/support.yaml", "utf8");
const refusals = parse(readFileSync("test/policy/cases/refusals.yaml", "utf8"));

test.each(refusals)("refusal %#: $says", ({ policy, tool, says }) => {
  expect(refusalOf(policy ?? `tools:\n  t:\n${tool.replace(/^/gm, "    ")}`)).toContain(says);
});

test("settings are converted and defaults filled in", () => {
  const policy = parsePolicy(`
time_zone: Asia/Kolkata
claim_within: 1h30m
guard: { action: log, scan_injection: true }
models: { small: { input_usd_per_million: 0.50, output_usd_per_million: 2 } }
agents:
  bot:
    guard: { action: block }
    budget:
      run: { usd: 0.02, seconds: 60 }
      per_day:
        usd: 12,000.10
    max_pending: { run: 5 }
on_call: { channel: "#On-Call", users: [José@Example.com] }
reviews: { default: { channel: C01, groups: ["@Leads"], quorum: 3 } }
webhooks: { siem: { url: "https://siem.test/in", secret_env: SIEM_SECRET } }
digest: { channel: C01, day: Friday }
tools: { constructor: { args: { card: { type: string, exempt: [credit_card] } } } }`);
  expect(policy).toMatchObject({
    timeZone: "Asia/Kolkata",
    onCall: { channel: "#on-call", users: ["josé@example.com"] },
    audit: { checkpointEveryMs: 3_600_000, channel: "#on-call", retentionMs: null },
    digest: { weekday: 5, hour: 9 },
    webhooks: [{ name: "siem", events: expect.arrayContaining(["kill", "review"]) }],
  });
  expect(policy.models.get("small")).toEqual({ input: 500_000n, output: 2_000_000n });
  expect(policy.reviews.get("default")).toMatchObject({
    groups: ["@leads"],
    expiresAfterMs: 3_600_000,
    claimWithinMs: 5_400_000,
  });
  expect(policy.tools.get("constructor").exempt.get("card")).toEqual(["credit_card"]);
  expect(policy.agents.get("bot")).toMatchObject({
    mode: "enforce",
    guard: { action: "block", scan_injection: true, scan_pii: true },
    budget: {
      run: { usd: 20_000_000_000n, seconds: 60n },
      perDay: { usd: 12_000_100_000_000_000n },
      userPerDay: null,
    },
    maxPending: { run: 5, agent: 10_000 },
  });
});

const usd = { type: "money", currency: "USD" };
const amounts = { amount: { ...usd, ask_above: 50 }, tip: usd };
const to = { type: "email", allowed_domains: ["acme.com"] };

test.each([
  [{ risk: "money", args: amounts }, ["tip has no ask_above, unlike amount"]],
  [{ risk: "external", args: { to, cc: { type: "list", items: { type: "email" } } } }, ["cc[] has no list"]],
  [{ risk: "money", args: amounts, otherwise: "ask" }, []],
  [{ risk: "write", args: amounts }, []],
  [{ risk: "money", args: { amount: usd, tip: usd } }, []],
  [{ risk: "external", args: { to, cc: to, ...amounts } }, []],
])("an unbounded argument beside a bounded one: %j warns of %j", (tool, warnings) => {
  expect(policyWith(tool).warnings).toEqual(warnings.map((text) => expect.stringContaining(text)));
});

test("a key belongs to one holder, and a pasted key is not echoed", () => {
  const { key, hash } = generateKey();
  expect(hashKey(key)).toBe(hash);
  expect(
    refusalOf(`agents: { a: { keys: ["${hash}"] } }\noperators: { o: { keys: ["${hash}"] } }`),
  ).toContain("p.yaml:2: this key already belongs to the agent a");
  expect(refusalOf(`agents: { a: { keys: ["${key}"] } }`)).not.toContain(key);
});

function saved(bytes) {
  const folder = mkdtempSync(join(tmpdir(), "policy-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "p.yaml"), bytes);
  return join(folder, "p.yaml");
}

test.each([
  ["CRLF", example.replaceAll("\n", "\r\n")],
  ["CR", example.replaceAll("\n", "\r")],
  ["a byte-order mark", `\ufeff${example}`],
  ["trailing spaces", example.replaceAll("\n", "  \n")],
  ["document markers and a comment", `# Café\n---\n${example}...\n`],
  ["keys in another order", `${example.replace("version: 1\n", "")}version: 1`],
])("a file saved with %s is the same policy", async (_form, text) => {
  expect((await loadPolicy(saved(text))).hash).toBe(parsePolicy(example).hash);
});

test("accents mean the same however the editor stored them", () => {
  const policy = policyWith({ risk: "read", rules: [{ deny: 'user == "José"'.normalize("NFD") }] });
  expect(decide(policy, { user: "José" }).code).toBe("rule");
});

test("a changed value changes the hash", () => {
  expect(parsePolicy(example.replace("ask_above: 50", "ask_above: 51")).hash).not.toBe(
    parsePolicy(example).hash,
  );
});

test.each(["latin1", "utf16le"])("a file saved as %s is refused, not misread", async (encoding) => {
  await expect(loadPolicy(saved(Buffer.from(`# Café\n${example}`, encoding)))).rejects.toThrow(
    "save it as UTF-8",
  );
});

test("oversized files are refused", () => {
  const levels = Array.from(
    { length: 30 },
    (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}, *l${level}]`,
  );
  expect(refusalOf(["l0: &l0 x", ...levels].join("\n"))).toContain("too large once its aliases");
  const chain = Array.from({ length: 100 }, (_, level) => `l${level + 1}: &l${level + 1} [*l${level}]`);
  expect(refusalOf(["l0: &l0 x", ...chain].join("\n"))).toContain("nested more than 64 deep");
  expect(refusalOf("[".repeat(20_000))).toBe("p.yaml:1: the file is nested more than 64 deep");
  expect(refusalOf(`#${"x".repeat(2_000_000)}`)).toContain("longer than 2,000,000");
});

test("a thousand tools can share one anchor", () => {
  const tools = Array.from({ length: 999 }, (_, index) => `  t${index}: *tool`);
  const policy = parsePolicy(
    ["tools:", "  first: &tool { risk: read, rules: [{ deny: facts.owner != user }] }", ...tools].join("\n"),
  );
  expect(policy.tools.size).toBe(1000);
});

const noise = fc.oneof(
  fc.constantFrom(
    ..."{}[]:,!&*#|>\"'\n\t\0\ud800\u202e",
    "__proto__",
    "constructor",
    "<<: ",
    "*order",
    "1e999",
    "? ",
    "null",
  ),
  fc.string({ unit: "binary", maxLength: 5 }),
);

test("a damaged file loads, or is refused with a line and printable text", () => {
  const check = (at, cut, inserted) => {
    const refusal = refusalOf(example.slice(0, at) + inserted + example.slice(at + cut));
    for (const line of refusal?.split("\n") ?? []) expect(line).toMatch(/^p\.yaml:\d+: \P{Cc}+$/u);
  };
  fc.assert(fc.property(fc.nat(example.length), fc.nat(12), noise, check), { ...SEEDED, numRuns: 150 });
}, 60_000);

test("any template is refused or writes text", () => {
  const piece = fc.oneof(
    noise,
    fc.constantFrom("{args.x}", "{args}", "{args.x.y}", "{args.x + 1}", "{b'a'}", "{type(1)}", "{user}"),
  );
  const check = (pieces, x) => {
    let policy: ReturnType<typeof policyWith>;
    try {
      policy = policyWith({ summary: pieces.join("") });
    } catch (error) {
      return error.name === "PolicyError";
    }
    return summarize(policy, {
      agent: "bot",
      tool: "act",
      user: undefined,
      args: { x },
      facts: {},
    }).isWellFormed();
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 4 }), fc.jsonValue(), check), SEEDED);
}, 60_000);

test.each([
  ["Suport", ["support"]],
  ["bill", ["billing"]],
  ["run-1", ["run-1a", "run-2", "run-3"]],
  ["weather", []],
])("near matches of %s", (word, matches) => {
  expect(nearMatches(word, ["support", "billing", "run-1a", "run-2", "run-3", "run-4"])).toEqual(matches);
});
