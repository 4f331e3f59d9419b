// Each command resolves to the lines that it has to say.
import { existsSync } from "node:fs";
import { closing, NO_TIMEOUT, openDatabase } from "../db/connect.ts";
import type { Orm } from "../db/database.ts";
import { databasePath } from "../db/embedded/layout.ts";
import { Refusal } from "../errors.ts";
import { secretPath } from "../secrets/service-secret.ts";
import { type Dump, withDump } from "./dump.ts";
import { readBackup, writeBackup } from "./file.ts";
import { load } from "./load.ts";

/** Postgres at `url`, or without one the embedded database in `dataDir`, as for `serve`. */
export type Place = { url?: string; dataDir: string };

function nameOf({ url, dataDir }: Place): string {
  return url ? "the database at DATABASE_URL" : `the embedded database in ${dataDir}`;
}

function secretOf({ url, dataDir }: Place): string {
  return !url && existsSync(secretPath(dataDir))
    ? `the secret (the contents of ${secretPath(dataDir)}, unless you have set COUNTERSIGN_SECRET)`
    : "the same COUNTERSIGN_SECRET";
}

function using<T>({ url, dataDir }: Place, work: (orm: Orm) => Promise<T>): Promise<T> {
  return closing(openDatabase(url, dataDir, NO_TIMEOUT), work);
}

function dumping<T>(source: Place, use: (dump: Dump) => Promise<T>): Promise<T> {
  // Opening would create one.
  if (!source.url && !existsSync(databasePath(source.dataDir)))
    throw new Refusal(
      "not_found",
      `There is no database in ${source.dataDir}. Name its folder with --data-dir.`,
    );
  return using(source, (orm) => withDump(orm, use));
}

export async function backUp(source: Place, file: string): Promise<string[]> {
  const rows = await dumping(source, (dump) => writeBackup(dump, file));
  return [
    `Wrote ${rows} rows from ${nameOf(source)} to ${file}.`,
    `A restored service needs ${secretOf(source)}. It is not in the backup: keep it elsewhere.`,
  ];
}

export async function restore(target: Place, file: string): Promise<string[]> {
  const dump = await readBackup(file);
  const rows = await using(target, (orm) => load(orm, dump));
  return [
    `Restored ${rows} rows into ${nameOf(target)}. Start the service with the secret that it had at the backup.`,
    "Claims and kills since the backup are forgotten, so an approved call could run again.",
    "Before agents can reach the service, run `countersign kill all restored`. docs/operations.md has the steps.",
  ];
}

export async function copyToPostgres(target: Place): Promise<string[]> {
  if (!target.url)
    throw new Refusal("invalid", "Set DATABASE_URL to the empty Postgres database to copy into.");
  const source = { dataDir: target.dataDir };
  const rows = await dumping(source, (dump) => using(target, (orm) => load(orm, dump)));
  return [
    `Copied ${rows} rows from ${nameOf(source)} to ${nameOf(target)}.`,
    `Start the service with this DATABASE_URL, and COUNTERSIGN_SECRET set to ${secretOf(source)}.`,
    `Never serve from ${source.dataDir} again: each copy would let an approved call run once.`,
  ];
}
