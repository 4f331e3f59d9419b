// Times the auditor's commands, whole processes, on a throwaway Postgres: npx tsx bench/audit.ts [ENTRIES]
import { statSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { headOf } from "../src/audit/checkpoints/store.ts";
import { chainOf, insertChain } from "../test/audit/chains.ts";
import { cli } from "../test/support/cli.ts";
import { startCluster } from "../test/support/cluster.ts";
import { freshDatabase } from "../test/support/database.ts";
import { KEYS, openWorld, refund } from "../test/support/service.ts";

const count = Number(process.argv[2] ?? 1_000_000);
const BATCH = 5000;
const REPORT_USAGE = `data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))`;

/** Copies of a real decision's entry, chained and inserted directly. */
async function fill(world) {
  await world.decide(refund(300));
  const [{ hash: _, ...decision }] = await world.audit();
  for (let head = await headOf(world.core.db.orm); head.seq < count; ) {
    const copies = Array.from({ length: Math.min(BATCH, count - head.seq) }, (_, n) => ({
      ...decision,
      id: `${head.seq + n}`.padStart(36, "0"),
    }));
    const chain = chainOf(copies, head);
    await insertChain(world.core.db.orm, chain);
    head = chain.at(-1);
  }
  await world.core.db.orm.execute(sql`analyze`);
}

async function time(world, command) {
  const env = {
    COUNTERSIGN_URL: world.url,
    COUNTERSIGN_KEY: KEYS.omar,
    NODE_OPTIONS: `--import=${encodeURI(REPORT_USAGE)}`,
  };
  const started = performance.now();
  const { code, stdout, stderr } = await cli(command.split(" "), { cwd: world.dir, env });
  const seconds = (performance.now() - started) / 1000;
  if (code !== 0) throw new Error(stdout + stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split("\n").at(-1));
  const cost = `${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of its own CPU, ${Math.round(maxRSS / 1024)} MB`;
  console.log(
    `${command}: ${seconds.toFixed(1)} s, ${Math.round(count / seconds)} entries a second, ${cost}`,
  );
}

const cluster = await startCluster({ fsync: "off" });
try {
  const world = await openWorld({ env: { DATABASE_URL: await freshDatabase(cluster.url) } });
  try {
    await fill(world);
    await time(world, "audit export --out log.jsonl");
    console.log(`${Math.round(statSync(join(world.dir, "log.jsonl")).size / count)} bytes a line`);
    await time(world, "audit verify log.jsonl");
    await time(world, "audit verify");
    await time(world, "audit export --out none.jsonl --tool send_email");
    await time(world, "audit export --out log.csv");
    await time(world, "policy replay countersign.yaml --from log.jsonl");
  } finally {
    await world.close();
  }
} finally {
  await cluster.stop();
}
