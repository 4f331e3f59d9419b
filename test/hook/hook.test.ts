import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { localServer } from "../client/faults.ts";
import { CLI, ROOT, startNode } from "../client/processes.ts";
import { useShop } from "../client/shop.ts";

const page = readFileSync(join(ROOT, "docs/mcp-and-hooks.md"), "utf8");
const { tools } = parse(/```yaml\n(.*?)```/s.exec(page)[1]);
const shop = useShop({
  tools: { ...tools, Deploy: { risk: "write", args: { replicas: { type: "integer", editable: true } } } },
});
const state = mkdtempSync(join(tmpdir(), "countersign-hook-"));
afterAll(() => rmSync(state, { recursive: true }));

function toolUse(tool_name, tool_input, more = {}) {
  const ids = { session_id: crypto.randomUUID(), tool_use_id: `toolu_${crypto.randomUUID()}` };
  return {
    ...ids,
    cwd: "/srv/app",
    permission_mode: "default",
    hook_event_name: "PreToolUse",
    tool_name,
    tool_input,
    ...more,
  };
}

function startHook(input, args = [], env = {}) {
  const started = startNode([...CLI, "hook", ...args], { ...shop.env, XDG_STATE_HOME: state, ...env });
  if (input !== undefined) started.child.stdin.end(typeof input === "string" ? input : JSON.stringify(input));
  return started;
}

async function hook(input, args, env) {
  const { code, stdout, stderr } = await startHook(input, args, env).finished;
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return JSON.parse(stdout);
}

test("an allowed call raises no objection, and the session's end leaves no file", async () => {
  const input = toolUse("Read", { file_path: "README.md" });
  const sessions = () => readdirSync(join(state, "countersign/hook")).join();
  expect(await hook(input)).toEqual({});
  expect(sessions()).toContain(input.session_id);
  await hook({ session_id: input.session_id, hook_event_name: "SessionEnd" });
  expect(sessions()).not.toContain(input.session_id);
});

test("an unlisted tool is denied with the reason", async () => {
  expect(await hook(toolUse("WebFetch", {}))).toEqual({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("WebFetch"),
    },
  });
});

test.each([
  ["succeeded", { hook_event_name: "PostToolUse", tool_response: { stdout: "\u0000" } }],
  ["failed", { hook_event_name: "PostToolUseFailure", error: "No capacity" }],
])("an edit replaces the input, and the result is recorded as %s", async (status, after) => {
  const input = toolUse("Deploy", { replicas: 50 });
  const waiting = hook(input, ["--user", "asha"]);
  const [card] = await shop.cards(input.session_id);
  await shop.approve(card, { replicas: 5 });
  expect((await waiting).hookSpecificOutput).toMatchObject({
    permissionDecision: "allow",
    updatedInput: { replicas: 5 },
    additionalContext: expect.stringContaining("Do not redo"),
  });
  expect(await hook({ ...input, tool_input: { replicas: 5 }, ...after })).toEqual({});
  expect(await shop.record(card.id)).toMatchObject({ status, user: "asha", facts: { cwd: "/srv/app" } });
});

test("a kill of the session stops its subagent", async () => {
  const input = toolUse("Bash", { command: "make" }, { agent_id: "a1", agent_type: "builder" });
  const waiting = hook(input);
  await shop.cards(`${input.session_id}.a1`);
  await shop.kill("run", input.session_id, "Looping");
  expect(await waiting).toMatchObject({
    continue: false,
    stopReason: expect.stringContaining("Looping"),
    hookSpecificOutput: { permissionDecision: "deny" },
  });
});

test("an unanswered card is closed and denied before the host's timeout", async () => {
  const input = toolUse("Bash", { command: "make" });
  const waiting = hook(input, ["--timeout", "12"]);
  const [card] = await shop.cards(input.session_id);
  expect((await waiting).hookSpecificOutput).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("in time"),
  });
  expect((await shop.record(card.id)).status).toBe("cancelled");
});

test("interrupting the hook closes its card", async () => {
  const input = toolUse("Bash", { command: "make" });
  const { child, finished } = startHook(input);
  const [card] = await shop.cards(input.session_id);
  child.kill("SIGTERM");
  expect(JSON.parse((await finished).stdout).hookSpecificOutput.permissionDecision).toBe("deny");
  expect((await shop.record(card.id)).status).toBe("cancelled");
});

const read = () => JSON.stringify(toolUse("Read", { offset: 1 }));

test.each([
  ["input that is not JSON", "oops", [], {}, "not a JSON object"],
  ["input with no tool", read().replace("tool_name", "name"), [], {}, "no tool_name"],
  ["an integer that would be rounded", read().replace(":1}", ":9007199254740993}"), [], {}, "too large"],
  ["a repeated key", read().replace(":1}", ':1,"offset":2}'), [], {}, "duplicate key"],
  ["input that never ends", undefined, ["--timeout", "1"], {}, "timeout"],
  ["a misspelt flag", read(), ["--timout", "5"], {}, "--timout"],
  ["no key", read(), [], { COUNTERSIGN_KEY: "" }, "COUNTERSIGN_KEY"],
  ["a wrong key", read(), [], { COUNTERSIGN_KEY: "wrong" }, "key"],
  ["nowhere to keep the claim", read(), [], { XDG_STATE_HOME: join(ROOT, "package.json") }, "ENOTDIR"],
])("%s blocks the call", async (_name, input, args, env, cause) => {
  expect(await startHook(input, args, env).finished).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});

test.each([
  ["hangs", () => {}],
  ["answers nonsense", (_request, response) => response.end("{}")],
])("a service that %s blocks the call", async (_name, handler) => {
  const { code, stdout } = await startHook(read(), ["--timeout", "2"], {
    COUNTERSIGN_URL: await localServer(handler),
  }).finished;
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
});
