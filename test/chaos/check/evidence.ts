// What the checker goes on, read with plain SQL. It shares no code with the product.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SECRETS } from "../actors/workload.ts";
import { checkCards } from "./view.ts";

/** Past a lease, a recheck and a back-off. */
const SETTLE_MS = 45_000;
const SETTLE_MS_PER_CARD = 30;

export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const docs = (rows) => rows.map(({ doc }) => JSON.parse(doc));

/** Waits until nothing is open and Slack has caught up, or until it should have. The checks then say which. */
export async function settle({ sql, slack }) {
  const started = performance.now();
  for (;;) {
    const [{ busy }] = await sql`select
      exists (select from calls where status in ('pending', 'approved'))
      or exists (select from slack_messages where dirty) as busy`;
    const asked = docs(await sql`select doc from calls where reviews is not null`);
    const waited = performance.now() - started;
    if (!busy && checkCards(slack, asked).next().done) return waited;
    if (waited > SETTLE_MS + SETTLE_MS_PER_CARD * asked.length) return waited;
    await sleep(500);
  }
}

async function tablesWithSecrets(sql) {
  const tables = await sql`select schemaname, tablename from pg_tables
    where schemaname not in ('pg_catalog', 'information_schema')`;
  const found = [];
  for (const { schemaname, tablename } of tables) {
    const [row] = await sql`select 1 as found from ${sql(schemaname)}.${sql(tablename)} as stored
      where stored::text ~ ${SECRETS.join("|")} limit 1`;
    if (row) found.push(tablename);
  }
  return found;
}

export async function gather({ sql, slack, history, replicas, cluster }) {
  const stored = await sql.begin("isolation level repeatable read", async (tx) => ({
    rows: await tx`select hash, entry, xmin::text as batch,
      date_part('epoch', pg_xact_commit_timestamp(xmin)) * 1000 as committed from audit_entries order by seq`,
    batches: await tx`select xmin::text as batch, locked from chaos_batches`,
    calls: docs(
      await tx`select coalesce(doc, (
      select json_build_object(
        'callId', data -> 'call_id', 'args', data -> 'args', 'code', data -> 'code', 'status', status)::text
      from audit_entries, lateral (select entry::json -> 'data' as data) own where seq = decision_seq)) as doc
      from calls`,
    ),
    counters: docs(await tx`select doc from counters where key not like 'kills%'`),
    meters: docs(await tx`select doc from meters`),
  }));
  const locked = new Map(stored.batches.map((row) => [row.batch, row.locked]));
  const entries = stored.rows.map(({ entry: text, hash, batch, committed }) => ({
    ...JSON.parse(text),
    text,
    hash,
    batch,
    committed,
    path: locked.get(batch) ? "locked" : "ahead",
  }));
  const changes = entries.filter(({ data }) => history.calls.has(data.call_id));
  return {
    history,
    slack,
    entries,
    /** The entries that changed each planned call, by its `ref`. */
    stories: grouped(changes, ({ data }) => data.call_id),
    /** Every `allow` that reached an agent. */
    allows: history.decisions.filter(({ answer }) => answer?.decision === "allow"),
    calls: stored.calls.filter(({ callId }) => history.calls.has(callId)),
    counters: stored.counters,
    meters: stored.meters,
    tablesWithSecrets: await tablesWithSecrets(sql),
    replicas,
    postgresLog: readFileSync(join(cluster.dir, "log"), "utf8"),
  };
}
