import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { note, openWorld, refund } from "../support/service.ts";

let world;
beforeAll(async () => {
  world = await openWorld();
  return world.close;
});

const withArgs = (args) => JSON.stringify(note()).replace('"args":{}', `"args":${args}`);

test.each([
  ["no body", undefined, 400, /object/],
  ["broken JSON", "{", 400, /JSON/],
  ["bytes that are not UTF-8", Buffer.from(withArgs('{"a":"é"}'), "latin1"), 400, /UTF-8/],
  ["a missing field", note({ call_id: undefined }), 400, /call_id/],
  ["missing arguments", note({ args: undefined }), 400, /args/],
  ["a misspelt field", note({ fatcs: {} }), 400, /fatcs/],
  ["an empty user", note({ user: "" }), 400, /user/],
  ["arguments that are a list", note({ args: [] }), 400, /args/],
  ["a long id", note({ run_id: "x".repeat(257) }), 400, /run_id/],
  ["a control character in an id", note({ run_id: "a\x1fb" }), 400, /run_id.*control/],
  ["an unknown parent agent", note({ parent_run_id: "p", parent_agent: "nobody" }), 400, /parent_agent/],
  ["too much evidence", note({ evidence: Array(21).fill({ label: "", text: "" }) }), 400, /evidence/],
  ["large metadata", note({ metadata: { a: "x".repeat(5000) } }), 400, /metadata/],
  ["a duplicate key", withArgs('{"amount":1,"amount":9}'), 400, /duplicate/],
  ["an id that would be rounded", withArgs('{"id":9007199254740993}'), 400, /string/],
  ["deep nesting", withArgs(`{"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}`), 400, /nested/],
  ["a large body", note({ args: { a: "x".repeat(1024 * 1024) } }), 413, /1048576/],
])("%s is a problem that names its cause", async (_, body, status, detail) => {
  const answer = await world.http("POST", "/v1/decisions", { body });
  expect(answer.headers.get("content-type")).toContain("application/problem+json");
  expect(answer.body).toMatchObject({ status, detail: expect.stringMatching(detail) });
});

test("JSON is taken as curl and Windows send it", async () => {
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const body = `\uFEFF${JSON.stringify(note(), null, 2).replaceAll("\n", "\r\n")}`;
  expect((await world.decide(body, { headers })).decision).toBe("allow");
  expect((await world.decide(note(), { wait: 56 })).detail).toContain("wait");
});

const PIECES = [
  "\0",
  "\ud800",
  "\u202e",
  "\x1e",
  "\x1f",
  "\t",
  "__proto__",
  "constructor",
  "toJSON",
  "'; --",
  "\\",
  '"',
  "$1",
  "%",
  "<!here>",
  "😀",
  "é",
  "9007199254740993",
  " ",
];
const nasty = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 })
  .map((pieces) => pieces.join(""));
const awkward = fc
  .array(fc.constantFrom(...PIECES.slice(6), "\u202e"), { minLength: 1, maxLength: 3 })
  .map((pieces) => pieces.join(""));
const text = fc.oneof({ arbitrary: awkward, weight: 8 }, { arbitrary: nasty, weight: 1 });
const object = fc.dictionary(
  text,
  fc.oneof(nasty, awkward, fc.integer(), fc.double(), fc.array(text), fc.dictionary(text, text)),
  { maxKeys: 2 },
);

test("whatever is proposed, there is no 500, and an allow has its entry and its arguments unchanged", async () => {
  let allowed = 0;
  const request = fc.record(
    {
      run_id: text,
      call_id: fc.uuid(),
      tool: fc.oneof(text, fc.constant("note"), fc.constant("note")),
      args: object,
      user: text,
      facts: object,
      attempt: text,
      parent_run_id: text,
    },
    { requiredKeys: ["run_id", "call_id", "tool", "args"] },
  );
  await fc.assert(
    fc.asyncProperty(request, async (body) => {
      const { status, body: answer } = await world.http("POST", "/v1/decisions", { body });
      expect([200, 400, 409]).toContain(status);
      if (answer.decision !== "allow") return;
      allowed += 1;
      const sent = JSON.parse(JSON.stringify(body.args));
      expect(answer.args).toEqual(sent);
      expect((await world.audit(body.run_id)).find(({ id }) => id === answer.id).data.args).toEqual(sent);
    }),
    { seed: 11, numRuns: 400 },
  );
  expect(allowed).toBeGreaterThan(30);
});

test("nor is there one from any other endpoint", async () => {
  const { id } = await world.decide(refund(1200, { run_id: "fuzzed" }));
  await fc.assert(
    fc.asyncProperty(fc.oneof(nasty, awkward), object, async (word, args) => {
      const part = encodeURIComponent(word.toWellFormed());
      const attempts = [
        ["GET", `/v1/decisions/${part}`],
        ["GET", `/v1/decisions/%E0%A4${part}`],
        ["GET", `/v1/decisions?agent=${part}&after=${part}`],
        ["GET", `/v1/audit?run_id=${part}`],
        ["GET", `/v1/audit/export?user=${part}&tool=${part}`],
        ["GET", `/v1/stats?since=${part}`],
        ["DELETE", `/v1/kills/${part}`],
        ["POST", `/v1/decisions/${part}/result`, { outcome: "failed", summary: word }],
        ["POST", `/v1/decisions/${id}/review`, { action: "edit", args: { ...args, amount_inr: word } }],
        ["POST", `/v1/decisions/${id}/review`, { action: "edit", typed: { [word]: word } }],
        ["POST", "/v1/kills", { scope: "user", target: word, reason: word }],
        ["POST", "/v1/grants", { agent: word, run_id: word }],
        [
          "POST",
          `/v1/runs/${part}/steps`,
          { step_id: word, model: word, input_tokens: 1, output_tokens: 1 },
          "support",
        ],
        ["POST", `/v1/runs/${part}/steps`, { step_id: word, cost_usd: 1 }, "support"],
      ];
      for (const [method, path, body, key = "omar"] of attempts) {
        expect((await world.http(method, path, { key, body })).status, `${method} ${path}`).toBeLessThan(500);
      }
    }),
    { seed: 12, numRuns: 40 },
  );
  expect(world.logs.filter((line) => JSON.parse(line).level >= 50)).toEqual([]);
});
