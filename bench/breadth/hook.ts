import assert from "node:assert/strict";
import { assertDecided } from "./agents.ts";
import { newId, note } from "./inputs.ts";

export async function hook({ service, scale, time, node, countersign }) {
  const session_id = newId("session");
  const allowed = [];
  const send = async (hook_event_name, use) => {
    const input = JSON.stringify({
      session_id,
      hook_event_name,
      cwd: "/shop",
      tool_name: "save_note",
      ...use,
    });
    return JSON.parse(await countersign(["hook"], { key: "support", input }));
  };
  const options = { size: `${scale} KB`, samples: 9, bare: () => node(["-e", "0"]) };

  const toolUse = () => ({ tool_use_id: newId("use"), tool_input: note(scale) });
  await time("`hook` before a tool (bare: `node -e 0`)", { ...options, before: toolUse }, async (use) => {
    assert.notEqual((await send("PreToolUse", use)).hookSpecificOutput?.permissionDecision, "deny");
    allowed.push(use);
  });
  await assertDecided(service, session_id, allowed.length);

  await time("`hook` after a tool", { ...options, before: () => allowed.pop() }, async (use) => {
    assert.deepEqual(await send("PostToolUse", use), {});
  });
  const { body } = await service.http("GET", "/v1/decisions?status=claimed", { key: "omar" });
  assert.deepEqual(body.decisions, []);
}
