import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseCommand } from "../../../src/slack/on-call/parse.ts";

const seeded = { seed: 7, numRuns: 1000 };

describe("a kill, as people type it and as Slack sends it", () => {
  test.each([
    ["run run-7f3a it loops", "run", "run-7f3a", "it loops"],
    ["  RUN \u00a0 Run-7F3A   It loops ", "run", "Run-7F3A", "It loops"],
    ["`run run-7f3a` it loops", "run", "run-7f3a", "it loops"],
    ["```/agent-kill run run-7f3a it loops```", "run", "run-7f3a", "it loops"],
    ["run `run-7f3a`", "run", "run-7f3a", ""],
    ["*run* *run-7f3a*", "run", "run-7f3a", ""],
    ["run “run-7f3a” “it loops”", "run", "run-7f3a", "it loops"],
    ["run run-7f3a, it loops", "run", "run-7f3a", "it loops"],
    ["run run-7f3a — it loops", "run", "run-7f3a", "it loops"],
    ["run: run-7f3a\nit loops", "run", "run-7f3a", "it loops"],
    ["—run run-7f3a —reason it loops", "run", "run-7f3a", "it loops"],
    ["run=run-7f3a", "run", "run-7f3a", ""],
    ["run:7", "run", "run:7", ""],
    ["run &lt;run-7f3a&gt;", "run", "run-7f3a", ""],
    ["run run\u20117f3a\u200b", "run", "run-7f3a", ""],
    ["run `_private_`", "run", "_private_", ""],
    ["run run-7f3a why is it looping?", "run", "run-7f3a", "why is it looping?"],
    ["run status", "run", "status", ""],
    ["stop agent support", "agent", "support", ""],
    ["Agent support R&amp;D says &lt;no&gt;", "agent", "support", "R&D says <no>"],
    ["user <mailto:asha@acme.com|asha@acme.com> fraud", "user", "asha@acme.com", "fraud"],
    ["user ‘Asha Rao’ fraud", "user", "Asha Rao", "fraud"],
    ["user @asha", "user", "asha", ""],
    ["tool <http://db.run|db.run>", "tool", "db.run", ""],
    ["run-7f3a it loops", undefined, "run-7f3a", "it loops"],
    ["`run-7f3a`", undefined, "run-7f3a", ""],
    ["constructor", undefined, "constructor", ""],
  ])("%j", (text, scope, name, reason) => {
    const command = parseCommand(text);
    expect(command).toMatchObject({ kind: "kill", reason });
    expect(command.named.scope).toBe(scope);
    expect(command.named.spellings).toContain(name);
  });

  test.each(["user <@U0ASHA|asha> fraud", "<@U0ASHA> fraud", "user <@U0ASHA|asha>, fraud"])("%j", (text) => {
    expect(parseCommand(text)).toEqual({
      kind: "kill",
      named: { scope: "user", spellings: ["U0ASHA"], mention: true },
      reason: "fraud",
    });
  });

  test.each([
    ["all", ""],
    ["ALL!", ""],
    ["all: incident 42", "incident 42"],
    ["stop everything now", "now"],
  ])("%j", (text, reason) => {
    expect(parseCommand(text)).toEqual({ kind: "kill", named: { scope: "all", spellings: [] }, reason });
  });
});

test.each([
  ["", "picker"],
  [" \u00a0", "picker"],
  ["/agent-kill", "picker"],
  ["stop", "picker"],
  ["Help", "help"],
  ["—help", "help"],
  ["?", "help"],
  ["`STATUS`", "status"],
  ["status?", "status"],
  ["all good?", "unsure"],
  ["all clear, thanks", "unsure"],
  ["all ?", "unsure"],
  ["all of them are halted?", "unsure"],
  ["all resume", "unsure"],
  ["run run-7f3a resume", "unsure"],
  ["agent support status?", "unsure"],
  ["run", "invalid"],
  ["agent ", "invalid"],
  ["resume tool", "invalid"],
  ["run <@U0ASHA>", "invalid"],
  [`run ${"x".repeat(257)}`, "invalid"],
  [`all ${"x".repeat(3001)}`, "invalid"],
  ["<".repeat(40_001), "invalid"],
])("case %# is not a kill", (text, kind) => {
  expect(parseCommand(text).kind).toBe(kind);
});

test("resume names a target, an id or nothing", () => {
  expect(parseCommand("Resume RUN `r1`").named).toEqual({ scope: "run", spellings: ["`r1`", "r1"] });
  expect(parseCommand("resume all").named).toEqual({ scope: "all", spellings: [] });
  expect(parseCommand("resume k_12").named).toEqual({ spellings: ["k_12"] });
  expect(parseCommand("resume")).toEqual({ kind: "resume" });
  expect(parseCommand("resume all now?")).toEqual({ kind: "resume" });
});

describe("fuzzed", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      ..."run all agent user resume status <@U1|a> < > | &amp; ` * “ ” — : ? __proto__".split(" "),
    ),
    fc.constantFrom(" ", " ", "\0", "\ud800", "\u202e", "\n", "9007199254740993"),
    fc.string({ unit: "binary", maxLength: 5 }),
  );
  const anyText = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));

  test("any text gives a command whose names and reason can be stored", () => {
    fc.assert(
      fc.property(anyText, (text) => {
        const { named, reason = "" } = parseCommand(text);
        if (named) expect(named.spellings.length === 0).toBe(named.scope === "all");
        expect(named?.spellings ?? []).not.toContain("");
        for (const value of [...(named?.spellings ?? []), reason]) {
          expect(value.isWellFormed()).toBe(true);
          expect(value).not.toMatch(/\p{Cc}/u);
        }
      }),
      seeded,
    );
  });

  test("only the words all and everything halt everything", () => {
    fc.assert(
      fc.property(anyText, (text) => {
        if (parseCommand(text).named?.scope === "all") expect(text).toMatch(/all|everything/i);
      }),
      seeded,
    );
  });

  test("an id survives its decoration, with its case", () => {
    const id = fc.stringMatching(/^[A-Za-z0-9][\w.:/-]{0,40}$/);
    const marks = fc.constantFrom(["", ""], ["`", "`"], ["“", "”"], ['"', '",'], ["", ":"]);
    fc.assert(
      fc.property(
        fc.mixedCase(fc.constantFrom("run", "agent", "user", "tool")),
        id,
        marks,
        (scope, name, mark) => {
          const command = parseCommand(`${scope}  ${mark[0]}${name}${mark[1]} it loops`);
          expect(command).toMatchObject({
            kind: "kill",
            named: { scope: scope.toLowerCase() },
            reason: "it loops",
          });
          expect(command.named.spellings).toContain(name);
        },
      ),
      seeded,
    );
  });
});
