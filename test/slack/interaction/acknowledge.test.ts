import { expect, test, vi } from "vitest";
import { onClick } from "../../../src/slack/interaction/acknowledge.ts";

test("a click is handled though its acknowledgement fails", async () => {
  const [app, ctx, handle] = [{ action: vi.fn() }, { report: vi.fn() }, vi.fn()];
  onClick(app, ctx, "halt", handle);
  const [, listener] = app.action.mock.calls[0];
  const closed = new Error("The socket is closed");
  await listener({ ack: () => Promise.reject(closed), body: {}, action: { value: "run-1" } });
  expect(handle).toHaveBeenCalledWith({}, "run-1");
  expect(ctx.report).toHaveBeenCalledWith(closed, expect.any(String));
});
