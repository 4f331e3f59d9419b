// Times every interface on a usual input and on ten times that: `npx tsx bench/breadth.ts [PART...]`.
// BENCH_QUICK=1 takes one sample of each, to check the benchmark itself.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { agents } from "./breadth/agents.ts";
import { commands } from "./breadth/commands.ts";
import { endpoints } from "./breadth/endpoints.ts";
import { hook } from "./breadth/hook.ts";
import { writePolicy } from "./breadth/inputs.ts";
import { log } from "./breadth/log.ts";
import { mcp } from "./breadth/mcp.ts";
import { policy } from "./breadth/policy.ts";
import { programsFor } from "./breadth/programs.ts";
import { storage } from "./breadth/storage.ts";
import { SCALES, Table } from "./breadth/table.ts";
import { withRig } from "./rig/rig.ts";

const PARTS = { endpoints, agents, mcp, hook, commands, policy, log, storage };

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part named ${unknown}. Choose from: ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

const table = new Table();
await withRig(async (rig) => {
  const policyFile = writePolicy(rig.dir);
  for (const name of chosen) {
    const started = performance.now();
    // Its own service and database, so that no part pays for another's cards or log.
    const database = await rig.database();
    const service = await rig.replica(database, policyFile);
    for (const scale of SCALES) {
      const dir = mkdtempSync(join(rig.dir, name));
      const programs = programsFor(service, dir);
      await PARTS[name]({
        rig,
        service,
        database,
        policyFile,
        dir,
        scale,
        ...programs,
        ...table.column(scale),
      });
    }
    await service.stop();
    console.error(`${name}: ${((performance.now() - started) / 1000).toFixed(0)} s`);
  }
});
console.log(table.markdown());
