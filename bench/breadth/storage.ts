// What moves or removes stored data. Each takes seconds, so it has a smaller database than the log's part.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { whole } from "../rig/figures.ts";
import { fresh } from "../rig/mix.ts";
import { inParallel } from "./inputs.ts";

const RETENTION_MS = 1000;

export async function storage({ rig, service, database, scale, time, timeOnce, countersign }) {
  const calls = 500 * scale;
  for (let made = 0; made < calls; made += 50) await inParallel(50, () => service.decide(fresh()));
  await countersign(["audit", "checkpoint"]);
  // The last entry is never pruned.
  await service.decide(fresh());

  const options = { size: `${whole(calls)} calls`, samples: 1 };
  const moving = (words, url) => async () => {
    const output = await countersign(["database", ...words], { env: { DATABASE_URL: url } });
    assert(Number(/(\d+) rows/.exec(output)[1]) > calls);
  };
  await time("`database backup`", options, moving(["backup", "backup"], database));
  await time("`database restore`", options, moving(["restore", "backup"], await rig.database()));
  await timeOnce("`database restore`, embedded", options, moving(["restore", "backup"]));
  await timeOnce("`database copy`", options, moving(["copy"], await rig.database()));

  await sleep(RETENTION_MS);
  await time("`audit prune`", options, async () => {
    assert(Number(/removed (\d+)/.exec(await countersign(["audit", "prune"]))[1]) >= calls);
  });
}
