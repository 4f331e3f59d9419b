import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { MAIN } from "../rig/rig.ts";
import { claimedCall, inParallel, newId, pendingCall } from "./inputs.ts";

export async function commands({ service, scale, time, timeOnce, countersign }) {
  /** Times a whole process. `rest` makes the words that follow the command's name. */
  function command(name, { size, rest = () => [] }, expected) {
    return (size ? time : timeOnce)(`\`${name}\``, { size, samples: 3, before: rest }, async (words) =>
      assert.match(await countersign([...name.split(" "), ...words]), expected),
    );
  }

  await command("--version", {}, /^\d+\./);
  await command("--help", {}, /Usage/);
  await command("key", {}, /sha256:/);
  await command("init", { rest: () => [newId("folder"), "--reviewer", "U0OMAR"] }, /api\.slack\.com/);
  await command("policy schema", {}, /"properties"/);
  await command("audit key", {}, /^[0-9a-f]{64}/);

  const run = newId("run");
  await inParallel(20 * scale, () => claimedCall(service, 1, { run, user: "asha" }));
  await command("audit show", { size: `${20 * scale} calls`, rest: () => [run] }, /save_note/);
  await command("audit checkpoint", {}, /\S{64}/);
  await command("grant", { rest: () => ["support", "--run", run, "--steps", "5"] }, /Granted/);

  const size = `${scale} KB`;
  await command(
    "settle",
    { size, rest: async () => [await claimedCall(service, scale), "failed"] },
    /as failed/,
  );
  await command("approve", { size, rest: async () => [await pendingCall(service, scale)] }, /approved/i);
  await command(
    "reject",
    { size, rest: async () => [await pendingCall(service, scale), "too much"] },
    /too much/,
  );

  const kills = `${20 * scale} in force`;
  await inParallel(20 * scale, () => service.kill("run", newId("run")));
  await command("kill", { size: kills, rest: () => ["run", newId("run"), "--force"] }, /^Halted/);
  await command(
    "resume",
    { size: kills, rest: async () => [(await service.kill("run", newId("run"))).id] },
    /^Resumed/,
  );

  const waiting = await inParallel(scale === 1 ? 50 : 450, () => pendingCall(service));
  await command("pending --all", { size: `${50 * scale} requests` }, new RegExp(waiting.at(-1)));

  let demo;
  await timeOnce("`demo`, until it prints its address", { samples: 1 }, async () => {
    demo = spawn(process.execPath, [MAIN, "demo"], { stdio: ["ignore", "pipe", "inherit"] });
    for await (const line of createInterface(demo.stdout)) if (line.includes("Open http")) return;
    assert.fail("the demo ended");
  });
  if (demo?.kill()) await once(demo, "exit");
}
