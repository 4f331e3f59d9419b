import { and, gt, lte, min, sql } from "drizzle-orm";
import { type Orm, rowsOf } from "../db/database.ts";
import { briefly } from "../db/transaction.ts";
import { Refusal } from "../errors.ts";
import { cursors } from "../events/schema.ts";
import { auditEntries } from "../ledger/schema.ts";
import type { Core } from "../service/core.ts";
import { headOf, lastCheckpoint, ownKeys, prunedThrough, storeCheckpoint } from "./checkpoints/store.ts";
import { openCheckpoint, signCheckpoint } from "./checkpoints/token.ts";
import type { Actor, Head } from "./entry.ts";
import { handOverToCalls } from "./hand-over.ts";
import { auditCheckpoints } from "./schema.ts";

/** Few enough for one statement to end well within its timeout. */
const BATCH = 20_000;

/** The last entry that nobody needs: it is not the log's last, and Slack and the webhooks have all passed it. */
async function lastUnneeded(orm: Orm): Promise<number> {
  const head = await headOf(orm);
  // A cursor moves only over notable entries, so what it holds back starts at the next of those.
  const [unread] = await orm
    .select({ seq: min(auditEntries.seq) })
    .from(auditEntries)
    .where(and(sql`notable`, gt(auditEntries.seq, sql`(select min(${cursors.seq}) from ${cursors})`)));
  return Math.min(head.seq, unread?.seq ?? head.seq) - 1;
}

/** The furthest checkpoint, not after `through`, up to which entries may be removed now. */
export async function prunable(core: Core, through = Number.MAX_SAFE_INTEGER): Promise<Head | undefined> {
  const { orm } = core.db;
  const { retentionMs } = core.policy().audit;
  if (retentionMs === null) {
    throw new Refusal(
      "conflict",
      "Retention is off, so every entry is kept. Set audit.retention in the policy.",
    );
  }
  const cutoff = core.now() - retentionMs;
  const limit = Math.min(through, await lastUnneeded(orm));
  const old = and(lte(auditCheckpoints.at, cutoff), lte(auditCheckpoints.seq, limit));
  const stored = await lastCheckpoint(orm, "checkpoint", old);
  if (!stored || stored.seq <= (await prunedThrough(orm))) return undefined;

  // Only the signed values count: the columns beside them are anyone's who can write to the database.
  const signed = openCheckpoint(stored.token);
  const genuine =
    signed?.seq === stored.seq &&
    signed.at === stored.at &&
    signed.hash === (await headOf(orm, signed.seq)).hash &&
    (await ownKeys(orm, core.keyring)).includes(signed.key);
  if (!genuine) {
    throw new Refusal(
      "conflict",
      `The checkpoint at entry ${stored.seq} does not hold. Run countersign audit verify.`,
    );
  }
  return { seq: signed.seq, hash: signed.hash };
}

/** The signed mark and the removal commit together, so the log verifies wherever pruning is cut short. */
function removeThrough(core: Core, seq: number): Promise<number> {
  return briefly(core.db.orm, async (tx) => {
    const head = await headOf(tx, seq);
    // Another prune has been here first.
    if (head.seq === 0) return 0;
    await storeCheckpoint(tx, signCheckpoint(core.keyring.signingKey, "pruned", head, core.now()));
    const [row] = await rowsOf<{ removed: number }>(
      tx,
      sql`select audit_prune(${head.seq}::bigint)::int as removed`,
    );
    return row?.removed ?? 0;
  });
}

/** Removes the entries up to `archived`, the last entry of an export that the caller has kept. Returns how many. */
export async function prune(core: Core, archived: Head, by: Actor, batch = BATCH): Promise<number> {
  const allowed = await prunable(core, archived.seq);
  if (allowed?.seq !== archived.seq || allowed.hash !== archived.hash) {
    throw new Refusal(
      "conflict",
      `Entry ${archived.seq} with that hash is not a checkpoint that may be pruned to: it is too recent, still needed or already gone.`,
    );
  }
  const [right] = await rowsOf<{ held: boolean }>(
    core.db.orm,
    sql`select has_function_privilege('audit_prune(bigint)', 'execute') as held`,
  );
  if (!right?.held) {
    throw new Refusal(
      "forbidden",
      "The service's database role may not prune. Grant it EXECUTE on audit_prune.",
    );
  }

  const data = { through: archived.seq, hash: archived.hash };
  await core.ledger.submit({
    lane: "urgent",
    apply: (books) => books.record({ type: "prune", actor: by.id, data }),
  });
  let removed = 0;
  for (let done = await prunedThrough(core.db.orm); done < archived.seq; done += batch) {
    const through = Math.min(done + batch, archived.seq);
    await handOverToCalls(core.db.orm, { after: done, through });
    removed += await removeThrough(core, through);
  }
  return removed;
}
