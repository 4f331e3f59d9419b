import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Database, driverError } from "../db/database.ts";
import { migrate } from "../db/migrate.ts";
import { openPostgres } from "../db/postgres.ts";
import { Refusal } from "../errors.ts";
import { type Keyring, openKeyring } from "../secrets/keyring.ts";

const SECRET_LENGTH = 32;

export function checkSecret({ COUNTERSIGN_SECRET: secret, DATABASE_URL }: NodeJS.ProcessEnv): void {
  if (secret ? secret.length >= SECRET_LENGTH : !DATABASE_URL) return;
  throw new Refusal(
    "invalid",
    `COUNTERSIGN_SECRET has to be set to ${SECRET_LENGTH} characters or more, the same on all replicas. \`openssl rand -hex 32\` makes one.`,
  );
}

/** Called with the data directory locked. */
async function storedSecret(dataDir: string): Promise<string> {
  const path = join(dataDir, "secret");
  if (!existsSync(path)) {
    await writeFile(`${path}.new`, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    await rename(`${path}.new`, path);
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

/** Opens Postgres, or the embedded database when there is no `DATABASE_URL`, and migrates it. */
export async function openStorage(
  env: NodeJS.ProcessEnv,
  dataDir: string,
): Promise<{ db: Database; keyring: Keyring }> {
  checkSecret(env);
  const db = env.DATABASE_URL
    ? await connect(env.DATABASE_URL)
    : await (await import("../db/embedded.ts")).openEmbedded(dataDir);
  try {
    await migrate(db.orm);
    const secret = env.COUNTERSIGN_SECRET || (await storedSecret(dataDir));
    return { db, keyring: await openKeyring(db.orm, secret, env.COUNTERSIGN_SECRET_PREVIOUS) };
  } catch (error) {
    await db.close();
    throw error;
  }
}
