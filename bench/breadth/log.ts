// What reads the whole audit log. The commands are timed as whole processes, start-up included.
import assert from "node:assert/strict";
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { whole } from "../rig/figures.ts";
import { load } from "../rig/wrk.ts";
import { basePolicy, inParallel, pendingCall, pick, writeYaml } from "./inputs.ts";
import { QUICK } from "./table.ts";

const USUAL_ENTRIES = QUICK ? 1000 : 10_000;
const ANSWERS = [{ action: "approve" }, { action: "approve" }, { action: "reject", reason: "too much" }];

/** The generator runs for whole seconds, so the log ends up somewhat longer than `entries`. */
async function fill(service, entries, connections) {
  while ((await service.entries()) < entries) await load(service, { seconds: 1, connections });
  // Requests that were in flight when the generator stopped.
  await sleep(200);
  return service.entries();
}

async function linesIn(file) {
  let lines = 0;
  for await (const chunk of createReadStream(file, "latin1")) lines += chunk.split("\n").length - 1;
  return lines;
}

export async function log({ service, dir, scale, time, countersign }) {
  const reviews = 20 * scale;
  await inParallel(reviews, async () => service.review(await pendingCall(service), pick(ANSWERS), "omar"));
  const entries = await fill(
    service,
    scale === 1 ? USUAL_ENTRIES : scale * (await service.entries()),
    6 * scale,
  );

  async function command(name, words, expected) {
    let output;
    await time(name, { entries, samples: 1 }, async () => {
      output = await countersign(words);
    });
    if (expected) assert.match(output, expected);
    return output;
  }

  for (const format of ["jsonl", "csv"]) {
    await command(`\`audit export\`, ${format}`, ["audit", "export", "--out", `log.${format}`]);
    assert((await linesIn(join(dir, `log.${format}`))) > entries);
  }
  await command("`audit export`, one user", ["audit", "export", "--user", "nobody"], /^(.*\n){1,3}$/);

  const intact = new RegExp(`^OK: the chain of ${whole(entries)} entries`);
  const key = (await countersign(["audit", "key"])).trim();
  await command("`audit verify`, live", ["audit", "verify"], intact);
  await command("`audit verify`, offline", ["audit", "verify", "log.jsonl", "--public-key", key], intact);

  const candidate = basePolicy();
  candidate.tools.refund_order.args.amount_inr.ask_above = 1000;
  const replay = ["policy", "replay", writeYaml(dir, "candidate.yaml", candidate), "--json"];
  const { replayed, differences } = JSON.parse(await command("`policy replay`", replay));
  assert(replayed > entries / 2 && differences.length >= reviews);

  const { tools } = JSON.parse(await command("`stats`", ["stats", "--json"]));
  assert(tools.find(({ tool }) => tool === "refund_order").asked >= reviews);
  assert(tools.reduce((sum, { calls }) => sum + calls, 0) > entries / 2);
}
