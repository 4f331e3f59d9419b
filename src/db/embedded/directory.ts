import {
  chmodSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { tryLock } from "fs-native-extensions";
import { Refusal } from "../../errors.ts";
import { flushPath, flushTree } from "../flush.ts";
import { databasePath, POSTGRES_MAJOR, versionPath } from "./layout.ts";

/** The operating system holds the lock, so it ends with the process however that ends. Returns its release. */
export function lockDirectory(dataDir: string): () => void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const fd = openSync(join(dataDir, "db.lock"), "a", 0o600);
  if (tryLock(fd)) return () => closeSync(fd);
  closeSync(fd);
  throw new Refusal(
    "conflict",
    `Another Countersign is using ${dataDir}. Stop it, give this one another --data-dir, or set DATABASE_URL to run several replicas on Postgres.`,
  );
}

/** Built aside and renamed, so that a first start that is cut short leaves no half-made database. */
async function create(dataDir: string, directory: string): Promise<void> {
  const draft = `${directory}.new`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  await (await PGlite.create({ dataDir: `file://${draft}` })).close();
  flushTree(draft);
  renameSync(draft, directory);
  flushPath(dataDir);
}

/** The directory of a database that this PGlite can open, made on first use. Call it under the lock. */
export async function prepareDirectory(dataDir: string): Promise<string> {
  const directory = databasePath(dataDir);
  if (!existsSync(directory)) await create(dataDir, directory);

  const versionFile = versionPath(dataDir);
  if (!existsSync(versionFile)) {
    throw new Refusal("invalid", `${directory} is not a database. Move it away or use another --data-dir.`);
  }
  const major = readFileSync(versionFile, "utf8").trim();
  if (major !== POSTGRES_MAJOR) {
    throw new Refusal(
      "invalid",
      `${directory} was written by Postgres ${major}, and this Countersign embeds Postgres ${POSTGRES_MAJOR}. Back it up with the version that wrote it and restore that here. Nothing was changed.`,
    );
  }
  chmodSync(directory, 0o700);
  return directory;
}
