import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";
import { startStandIn } from "../../src/standin/index.ts";
import { KEYS, shopPolicy } from "../support/shop.ts";
import { USER_ENV } from "./project.ts";

const PATIENCE_MS = 120_000;

const AGENT = `
  import { Countersign } from "countersign";
  const facts = { order: { owner: "asha", amount_inr: 1200 } };
  const run = new Countersign().run({ user: "asha" });
  const refund = run.tool("refund_order", (args) => args.amount_inr, { facts });
  console.log("refunded", (await refund({ order_id: "A100", amount_inr: 1200 })).result);`;

const binOf = (project) => join(project, "node_modules/.bin/countersign");

/** Runs `work` beside the program, and then presses Ctrl-C. Resolves to the exit code. */
async function beside(command, args, { cwd, env }, work) {
  const child = spawn(command, args, { cwd, env: { ...USER_ENV, ...env }, detached: true });
  const ended = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
  }
  async function until(look) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
      const over = child.exitCode !== null;
      const found = await look(output);
      if (found) return found;
      if (over) break;
    }
    throw new Error(`${command} ${args[0]} never came to ${look}:\n${output}`);
  }
  try {
    await work(until);
  } finally {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGINT");
    await ended;
  }
  return child.exitCode;
}

/** The demo serves its page, and its agent's first request arrives there as a card. */
export function runsDemo(command, args, cwd) {
  return beside(command, [...args, "--port", "0"], { cwd }, async (until) => {
    const [page] = await until((output) => /http:\/\/127\.0\.0\.1:\d+/.exec(output));
    const html = await (await fetch(page)).text();
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(html);
    assert.equal((await fetch(new URL(script, page))).status, 200);
    await until(async () => (await snapshotAt(page)).includes("Approve"));
  });
}

async function snapshotAt(page) {
  return (await fetch(new URL("/page/state?user=U0MEERA&channel=C0APPROVALS", page))).text();
}

export async function installedDemo(project) {
  assert.equal(await runsDemo(binOf(project), ["demo"], project), 0);
}

/** The installed client asks the installed service, which runs on its embedded database. */
export async function installedService(cwd) {
  const slack = await startStandIn({ ackTimeoutMs: 20_000 });
  writeFileSync(join(cwd, "countersign.yaml"), stringify(shopPolicy()));
  async function approveRefund(until) {
    const [, url] = await until((output) => /"url":"([^"]+)"/.exec(output));
    const env = { COUNTERSIGN_URL: url, COUNTERSIGN_KEY: KEYS.support };
    await beside("node", ["--input-type=module", "-e", AGENT], { cwd, env }, async (untilAgent) => {
      const card = await untilAgent(() => slack.sockets() > 0 && slack.messages("#approvals")[0]);
      await slack.click("U0MEERA", card, "Approve");
      await untilAgent((output) => output.includes("refunded 1200"));
    });
  }
  try {
    const env = slack.env("socket");
    assert.equal(await beside(binOf(cwd), ["serve", "--port", "0"], { cwd, env }, approveRefund), 0);
  } finally {
    await slack.close();
  }
}
