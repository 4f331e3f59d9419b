import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import postgres from "postgres";
import { stringify } from "yaml";
import { startStandIn } from "../../../src/standin/index.ts";
import { startCluster } from "../../support/cluster.ts";
import { SECRET } from "../../support/database.ts";
import { createClient } from "../actors/client.ts";
import { EMPTY_GROUP, policy } from "../policy.ts";
import { build } from "./build.ts";
import { createReplica } from "./replica.ts";

/** Notes how each batch was committed. Only the locked path opens a transaction, and sets this timeout in it. */
const WATCH_BATCHES = `
  create table chaos_batches (locked boolean not null);
  create function chaos_note_batch() returns trigger language plpgsql as $$ begin
    insert into chaos_batches values (current_setting('idle_in_transaction_session_timeout') <> '0');
    return null;
  end $$;
  create trigger chaos_note_batch after insert on audit_entries execute function chaos_note_batch()`;

/** Postgres, the stand-in and three replicas, all on loopback. `defer` is given each thing's undoing. */
export async function setStage({ seed, ref, patches }, defer) {
  const dir = mkdtempSync(join(tmpdir(), "countersign-chaos-"));
  defer(() => rmSync(dir, { recursive: true, force: true }));
  const command = await build(join(dir, "build"), { ref, patches });
  const policyPath = join(dir, "countersign.yaml");
  writeFileSync(policyPath, stringify(policy(), { aliasDuplicateObjects: false }));

  const cluster = await startCluster({ fsync: "on", track_commit_timestamp: "on" });
  defer(cluster.stop);
  const sql = postgres(cluster.url, { max: 2, backoff: () => 0.1, onnotice: () => {} });
  defer(() => sql.end({ timeout: 1 }));
  const slack = await startStandIn({ groups: [EMPTY_GROUP] });
  defer(slack.close);

  const env = { ...slack.env("socket"), DATABASE_URL: cluster.url, COUNTERSIGN_SECRET: SECRET };
  const replicas = [];
  for (const name of ["a", "b", "c"]) {
    const replica = await createReplica(name, { command, policyPath, env });
    defer(replica.close);
    replicas.push(replica);
  }
  await Promise.all(replicas.map((replica) => replica.start()));
  await sql.unsafe(WATCH_BATCHES);
  await slack.waitFor(() => slack.sockets() >= replicas.length, 60_000);
  const client = createClient(replicas);
  defer(client.close);

  const stage = {
    seed,
    cluster,
    sql,
    slack,
    replicas,
    client,
    /** What everyone sent and was told, and what was done to the service meanwhile. */
    history: {
      calls: new Map(),
      decisions: [],
      results: [],
      steps: [],
      reviews: [],
      kills: [],
      resumes: [],
      faults: [],
    },
    /** How reviewers and on-call hear of calls to act on. */
    noticeboard: { asked: [], latest: undefined, running: undefined },
    deliverTwice: false,
    over: false,
    /** Errors of the run itself, from work that nothing awaits yet. */
    errors: [],
    fail: (error) => stage.errors.push(error),
  };
  defer(() => {
    stage.over = true;
  });
  return stage;
}
