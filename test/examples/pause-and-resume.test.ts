import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { FROM_SOURCE, startNode } from "../client/processes.ts";
import { until, useShop } from "../client/shop.ts";
import { freePort } from "../support/cluster.ts";

const port = await freePort();
const url = `http://127.0.0.1:${port}/`;
const env = { WEBHOOK_SECRET: ["whsec", randomBytes(32).toString("base64")].join("_") };
const shop = useShop({
  env,
  webhooks: { resume: { url, secret_env: "WEBHOOK_SECRET", events: ["review", "expiry"] } },
});

test("an agent exits at the card, and a signed webhook resumes it in another process", async () => {
  const directory = mkdtempSync(join(tmpdir(), "countersign-saved-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const example = (...args) =>
    startNode([...FROM_SOURCE, "examples/agents/pause-and-resume.ts", ...args], { ...shop.env, ...env });

  expect(await example("start", directory).finished).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^pending: /),
  });
  const [saved] = readdirSync(directory);
  const { output } = example("listen", directory, String(port));
  await until(() => expect(output.stdout).toContain("Listening"));
  const unsigned = await fetch(url, {
    method: "POST",
    body: JSON.stringify({ data: { metadata: { saved } } }),
  });
  expect(unsigned.status).toBe(401);

  await shop.approve((await shop.cards())[0], { amount_inr: 1000 });
  await until(() => expect(output.stdout).toContain("ran: "));
  expect(output.stdout.match(/^Paid .*/gm)).toEqual(["Paid ₹1000 for A100"]);
  expect(readdirSync(directory)).toEqual([]);
});
