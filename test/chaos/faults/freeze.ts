// Freezing a replica, catching it with the ledger's lock, and timing how long the others then stall.
import { setTimeout as sleep } from "node:timers/promises";

const LONGEST_FREEZE_MS = 9000;
const CATCH_PATIENCE_MS = 8000;
/** Long enough for a commit that was already on its way to arrive. */
const CONFIRM_MS = 100;

/** The transaction in which this replica holds the advisory lock, if it does. */
async function lockHeldBy({ sql }, replica) {
  const holders = await sql`
    select client_port, virtualtransaction from pg_locks join pg_stat_activity using (pid)
    where locktype = 'advisory' and granted and state = 'idle in transaction'`.catch(() => []);
  return holders.find((holder) => replica.back.carries(holder.client_port))?.virtualtransaction;
}

/** Asks for a decision that is refused: it changes no limit, but needs the ledger and a commit like any other. */
async function probe({ client }, replica) {
  const body = { run_id: "probe", call_id: `probe-${performance.now()}`, tool: "probe", args: {} };
  const { status } = await client.once(replica, {
    as: "support",
    path: "/v1/decisions",
    body,
    patienceMs: 10_000,
  });
  return status === 200;
}

/** Leaves the replica frozen. True if `pg_locks` shows it holding the lock in one transaction before and after. */
export async function freezeWithLock(stage, replica) {
  // A slow link keeps the lock held for long enough to aim at.
  replica.back.delay(15);
  const giveUpAt = performance.now() + CATCH_PATIENCE_MS;
  const probing = new Set();
  let caught = false;
  while (!caught && performance.now() < giveUpAt) {
    replica.thaw();
    // Two writers in turn, so that neither can go on committing from its cache.
    for (const writer of stage.replicas.filter((other) => other === replica || !other.busy)) {
      if (probing.has(writer)) continue;
      probing.add(writer);
      void probe(stage, writer).then(() => probing.delete(writer));
    }
    await sleep(20);
    const held = await lockHeldBy(stage, replica);
    if (!held) continue;
    replica.freeze();
    await sleep(CONFIRM_MS);
    caught = (await lockHeldBy(stage, replica)) === held;
  }
  replica.freeze();
  replica.back.heal();
  return caught;
}

/** The longest that a replica went without deciding, from `since` until it has decided after `until`. */
async function longestStall(stage, replica, since, until) {
  let longest = 0;
  let decidedAt = since;
  while (decidedAt < until && performance.now() < since + LONGEST_FREEZE_MS) {
    const decided = await probe(stage, replica);
    longest = Math.max(longest, performance.now() - decidedAt);
    if (decided) decidedAt = performance.now();
    await sleep(50);
  }
  return longest;
}

/** Keeps the replica frozen for `ms`, and then until the healthy ones decide again. */
export async function freezeAndTime(stage, replica, ms, { withLock }) {
  const others = stage.replicas.filter((other) => !other.busy);
  // What is left of an earlier fault must not be counted against this one.
  for (const other of others)
    for (let tries = 0; tries < 50 && !(await probe(stage, other)); tries += 1) await sleep(100);
  const caught = withLock ? await freezeWithLock(stage, replica) : undefined;
  replica.freeze();
  const since = performance.now() - (caught ? CONFIRM_MS : 0);
  const stalls = await Promise.all(others.map((other) => longestStall(stage, other, since, since + ms)));
  replica.thaw();
  return { caught, stallMs: Math.round(Math.max(...stalls)) };
}
