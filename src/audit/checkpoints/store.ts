import { and, desc, eq, gt, lte, type SQL } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import { auditEntries } from "../../ledger/schema.ts";
import type { Keyring } from "../../secrets/keyring.ts";
import { GENESIS, type Head } from "../entry.ts";
import { auditKeys, auditCheckpoints as checkpoints } from "../schema.ts";
import { type Checkpoint, publicKeyOf } from "./token.ts";

export type StoredCheckpoint = typeof checkpoints.$inferSelect;

/** The last entry, or the last that is not after `through`. */
export async function headOf(orm: Orm, through?: number): Promise<Head> {
  const [head] = await orm
    .select({ seq: auditEntries.seq, hash: auditEntries.hash })
    .from(auditEntries)
    .where(through === undefined ? undefined : lte(auditEntries.seq, through))
    .orderBy(desc(auditEntries.seq))
    .limit(1);
  return head ?? GENESIS;
}

export async function storeCheckpoint(tx: Orm, { token, kind, seq, at }: Checkpoint): Promise<void> {
  await tx.insert(checkpoints).values({ token, kind, seq, at }).onConflictDoNothing();
}

/** The one furthest along the log. */
export async function lastCheckpoint(
  orm: Orm,
  kind: Checkpoint["kind"],
  condition?: SQL,
): Promise<StoredCheckpoint | undefined> {
  const [last] = await orm
    .select()
    .from(checkpoints)
    .where(and(eq(checkpoints.kind, kind), condition))
    .orderBy(desc(checkpoints.seq), desc(checkpoints.at))
    .limit(1);
  return last;
}

/** The last entry that was pruned, or 0. */
export async function prunedThrough(orm: Orm): Promise<number> {
  return (await lastCheckpoint(orm, "pruned"))?.seq ?? 0;
}

export function checkpointsBetween(orm: Orm, after: number, through: number): Promise<StoredCheckpoint[]> {
  return orm
    .select()
    .from(checkpoints)
    .where(and(eq(checkpoints.kind, "checkpoint"), gt(checkpoints.seq, after), lte(checkpoints.seq, through)))
    .orderBy(checkpoints.seq);
}

/** The NUL keeps this apart from every value that an agent can have hashed. */
function proofOf(keyring: Keyring, key: string): string {
  return keyring.hash(`\0signing key ${key}`);
}

export async function rememberKey(orm: Orm, keyring: Keyring): Promise<void> {
  const key = publicKeyOf(keyring.signingKey);
  await orm
    .insert(auditKeys)
    .values({ key, proof: proofOf(keyring, key) })
    .onConflictDoNothing();
}

/** The service's public keys: the current one, then those of earlier secrets. */
export async function ownKeys(orm: Orm, keyring: Keyring): Promise<string[]> {
  const stored = await orm.select().from(auditKeys).orderBy(auditKeys.key);
  const proven = stored.filter(({ key, proof }) => proof === proofOf(keyring, key)).map(({ key }) => key);
  return [...new Set([publicKeyOf(keyring.signingKey), ...proven])];
}
