import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Database, driverError, type Orm } from "../db/database.ts";
import { flushPath } from "../db/embedded-flush.ts";
import { migrate } from "../db/migrate.ts";
import { openPostgres } from "../db/postgres.ts";
import { Refusal } from "../errors.ts";
import { type Keyring, openKeyring } from "../secrets/keyring.ts";
import { sealedKeys } from "../secrets/schema.ts";

const SECRET_LENGTH = 32;
export const NO_TIMEOUT = 0;

export function checkSecret({ COUNTERSIGN_SECRET: secret, DATABASE_URL }: NodeJS.ProcessEnv): void {
  if (secret ? secret.length >= SECRET_LENGTH : !DATABASE_URL) return;
  throw new Refusal(
    "invalid",
    `COUNTERSIGN_SECRET has to be set to ${SECRET_LENGTH} characters or more, the same on all replicas. \`openssl rand -hex 32\` makes one.`,
  );
}

export function secretPath(dataDir: string): string {
  return join(dataDir, "secret");
}

/** Called with the data directory locked. */
async function storedSecret(orm: Orm, dataDir: string): Promise<string> {
  const path = secretPath(dataDir);
  if (!existsSync(path)) {
    if ((await orm.$count(sealedKeys)) > 0) {
      throw new Refusal(
        "invalid",
        `This database was set up with a secret, and there is no ${path}. Put that file back, or set COUNTERSIGN_SECRET.`,
      );
    }
    await writeFile(`${path}.new`, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    await rename(`${path}.new`, path);
    flushPath(dataDir);
  }
  return (await readFile(path, "utf8")).trim();
}

export async function connect(url: string, queryTimeout?: number): Promise<Database> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new Refusal(
      "invalid",
      "DATABASE_URL has to look like postgres://USER:PASSWORD@HOST:5432/DATABASE.",
    );
  }
  try {
    return await openPostgres(url, queryTimeout);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const { message, code } = driverError(error);
    throw new Refusal("unavailable", `Cannot use the database at DATABASE_URL: ${message || code}`);
  }
}

/** Postgres at `url`, or the embedded database when there is none. Nothing is migrated. */
export async function openDatabase(
  url: string | undefined,
  dataDir: string,
  queryTimeout?: number,
): Promise<Database> {
  return url ? connect(url, queryTimeout) : (await import("../db/embedded.ts")).openEmbedded(dataDir);
}

export async function closing<T>(opening: Promise<Database>, work: (orm: Orm) => Promise<T>): Promise<T> {
  const db = await opening;
  try {
    return await work(db.orm);
  } finally {
    await db.close();
  }
}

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
