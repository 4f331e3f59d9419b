import { request } from "node:http";
import { expect, test, vi } from "vitest";
import { KEYS, note, setUp } from "../support/service.ts";

test("a body sent in chunks takes only its own size of the agent's queue", async () => {
  const { url, core } = await setUp();
  const submit = vi.spyOn(core.ledger, "submit");
  const body = JSON.stringify(note());
  const answer = await new Promise((resolve) => {
    const headers = { authorization: `Bearer ${KEYS.support}` };
    const sending = request(`${url}/v1/decisions`, { method: "POST", headers }, resolve);
    sending.write(body);
    sending.end();
  });
  expect(answer.resume().statusCode).toBe(200);
  const [command] = submit.mock.calls.find(([{ lane }]) => lane === "agent:support");
  expect(command.weight).toBe(body.length);
});
