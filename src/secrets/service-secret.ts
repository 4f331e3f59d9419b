// COUNTERSIGN_SECRET, or the file that stands in for it beside an embedded database.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Orm } from "../db/database.ts";
import { flushPath } from "../db/flush.ts";
import { Refusal } from "../errors.ts";
import { sealedKeys } from "./schema.ts";

const SECRET_LENGTH = 32;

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
export async function storedSecret(orm: Orm, dataDir: string): Promise<string> {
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
