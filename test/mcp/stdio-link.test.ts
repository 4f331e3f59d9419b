import { expect, test, vi } from "vitest";
import { stdioLink } from "../../src/mcp/stdio-link.ts";

test("what a server wrote is kept when it exits before anyone reads", async () => {
  const link = await stdioLink(process.execPath, ["-e", "console.log('last words')"]);
  await vi.waitFor(() => expect(link.send("{}")).rejects.toThrow(), { timeout: 30_000, interval: 200 });
  const lines = [];
  for await (const line of link.lines) lines.push(line);
  await link.close();
  expect(lines).toEqual(["last words"]);
});
