import { closing, connect, NO_TIMEOUT, openDatabase } from "../db/connect.ts";
import type { Database } from "../db/database.ts";
import { migrate } from "../db/migrate.ts";
import { type Keyring, openKeyring } from "../secrets/keyring.ts";
import { checkSecret, storedSecret } from "../secrets/service-secret.ts";

/** Opens the service's database and migrates it. */
export async function openStorage(
  env: NodeJS.ProcessEnv,
  dataDir: string,
): Promise<{ db: Database; keyring: Keyring }> {
  checkSecret(env);
  const url = env.DATABASE_URL;
  const db = await openDatabase(url, dataDir);
  try {
    // On connections of its own: a migration of a large table takes longer than the pool lets any query.
    if (url) await closing(connect(url, NO_TIMEOUT), migrate);
    else await migrate(db.orm);
    const secret = env.COUNTERSIGN_SECRET || (await storedSecret(db.orm, dataDir));
    return { db, keyring: await openKeyring(db.orm, secret, env.COUNTERSIGN_SECRET_PREVIOUS) };
  } catch (error) {
    await db.close();
    throw error;
  }
}
