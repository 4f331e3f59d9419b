import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { policyCommand } from "../../src/cli/commands/policy.ts";
import { loadPolicy } from "../../src/policy/load.ts";

const EXAMPLES = "examples/policies";
const SUPPORT = join(EXAMPLES, "support.yaml");

async function run(...words) {
  const lines = [];
  const spies = ["log", "error"].map((method) =>
    vi.spyOn(console, method).mockImplementation((line) => lines.push(line)),
  );
  try {
    await policyCommand().parseAsync(words, { from: "user" });
    return { status: process.exitCode ?? 0, output: lines.join("\n") };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

function saved(text) {
  const folder = mkdtempSync(join(tmpdir(), "policy-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "p.yaml"), text);
  return join(folder, "p.yaml");
}

test.each(readdirSync(EXAMPLES).filter((name) => !name.includes(".test.")))(
  "the example %s is valid, holds no key and passes its cases",
  async (name) => {
    const path = join(EXAMPLES, name);
    expect(await run("check", "--strict", path)).toMatchObject({ status: 0 });
    expect((await loadPolicy(path)).keys.size).toBe(0);
    expect(await run("test", path.replace(".yaml", ".test.yaml"))).toEqual({
      status: 0,
      output: expect.stringMatching(/^\d+ cases passed, 0 failed$/),
    });
  },
);

test("check fails on a fault, and on a warning when strict", async () => {
  expect(await run("check", "absent.yaml")).toEqual({ status: 1, output: "absent.yaml: no such file" });
  const doubtful = saved("tools: { t: {} }");
  expect(await run("check", doubtful)).toMatchObject({
    status: 0,
    output: expect.stringContaining("warning:"),
  });
  expect((await run("check", "--strict", doubtful)).status).toBe(1);
});

const closing = "name: c, user: a, tool: close_account, args: { account: a }";
const card = ["4242", "4242", "4242", "4242"].join(" ");

test.each([
  [`${closing}, expect: ask`, 0, "1 case passed"],
  [
    `name: c, tool: send_email, args: { to: a@example.com, subject: s, body: ${card} }, expect: deny, code: guard`,
    0,
    "1 case passed",
  ],
  [
    `${closing}, expect: allow`,
    1,
    "p.yaml:2: c\n  expected allow, got ask (needs_review): close_account is destructive",
  ],
  [`${closing}, expect: ask, code: rule`, 1, "expected the code rule"],
  [`${closing}, expect: ask, reason: money`, 1, 'expected a reason with "money"'],
  [`${closing}, expect: ask, reviews: [finance]`, 1, "expected the reviews [finance] and not [default]"],
  [closing, 2, "p.yaml:2: expect is missing"],
  ["name: c, tool: close_acount, expect: deny", 2, "did you mean close_account?"],
  [`${closing}, agent: suport, expect: deny`, 2, "did you mean support?"],
])("test of { %s } exits %i", async (written, status, output) => {
  expect(await run("test", saved(`cases:\n  - { ${written} }`), "--policy", SUPPORT)).toEqual({
    status,
    output: expect.stringContaining(output),
  });
});

test("test runs a folder, and fails when it finds no cases", async () => {
  expect((await run("test", EXAMPLES)).status).toBe(0);
  expect(await run("test", "src")).toEqual({ status: 2, output: "src: no *.test.yaml file in this folder" });
});

test("policy.schema.json is what `policy schema` prints", async () => {
  expect(JSON.parse(readFileSync("policy.schema.json", "utf8"))).toEqual(
    JSON.parse((await run("schema")).output),
  );
});

test("the cases in the testing page pass", async () => {
  const [, cases] = /```yaml\n([^`]*)```/.exec(readFileSync("docs/policy-testing.md", "utf8"));
  expect(await run("test", saved(cases), "--policy", SUPPORT)).toEqual({
    status: 0,
    output: "2 cases passed, 0 failed",
  });
});
