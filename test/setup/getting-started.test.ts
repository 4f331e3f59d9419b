import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { startStandIn } from "../../src/standin/index.ts";
import { cli, serve } from "../support/cli.ts";
import { freePort } from "../support/cluster.ts";
import { emptyFolder } from "./folder.ts";

const page = readFileSync("docs/getting-started.md", "utf8");
const typed = (start) => new RegExp(`^npx countersign (${start}.*)$`, "m").exec(page)[1].split(" ");

it("leads from an empty folder to an approved call", async () => {
  const cwd = emptyFolder();
  const slack = await startStandIn({ ackTimeoutMs: 20_000 });
  onTestFinished(() => slack.close());
  const { SLACK_API_URL, SLACK_BOT_TOKEN, SLACK_APP_TOKEN } = slack.env("socket");
  const port = String(await freePort());
  const env = { SLACK_API_URL, COUNTERSIGN_URL: `http://127.0.0.1:${port}` };
  const run = (args) => cli(args, { cwd, env });

  const asMeera = typed("init").map((word) => word.replace("you@example.com", "meera@acme.com"));
  expect(await run(asMeera)).toMatchObject({ code: 0 });
  const early = await run(typed("doctor"));
  expect(early).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAIL +SLACK_BOT_TOKEN is not set\n +Fix: /),
  });

  const filled = readFileSync(join(cwd, ".env"), "utf8")
    .replace("SLACK_BOT_TOKEN=", `$&"${SLACK_BOT_TOKEN}"`)
    .replace("SLACK_APP_TOKEN=", `$& ${SLACK_APP_TOKEN}`);
  writeFileSync(join(cwd, ".env"), `\uFEFF${filled.replaceAll("\n", "\r\n")}`);
  const service = await serve(["--port", port], { cwd, env });
  onTestFinished(async () => {
    service.child.kill();
    await service.ended;
  });
  await service.printed(/connected to Slack/);
  // The service now holds the embedded database.
  const checked = await run(typed("doctor"));
  expect(checked).toMatchObject({ code: 0, stdout: expect.stringMatching(/Operator \S+: meera@/) });
  expect(checked.stdout).toContain("Every running replica (1) has the policy");
  expect(checked.stdout).not.toContain("slack_user");

  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(process.cwd(), join(cwd, "node_modules", "countersign"));
  writeFileSync(join(cwd, "agent.mjs"), /```js\n(.*?)```/s.exec(page)[1]);
  const fromSource = [
    "--conditions=countersign-source",
    "--import",
    createRequire(import.meta.url).resolve("tsx"),
  ];
  const words = /^node (.*)$/m.exec(page)[1].split(" ");
  const agent = () => promisify(execFile)(process.execPath, [...fromSource, ...words], { cwd, env });

  const first = agent();
  const isCard = (message) => slack.buttonsOf(message).includes("Approve");
  await slack.click(
    "U0MEERA",
    await slack.waitFor(() => slack.messages("#approvals").find(isCard), 40_000),
    "Approve",
  );
  expect((await first).stdout).toContain("Refunded $120. Approved by Meera");
  expect((await agent()).stdout).toMatch(/Denied: refunds per order/);
  expect((await run(typed("audit show"))).stdout).toContain("Meera");
}, 240_000);
