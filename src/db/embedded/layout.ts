// What is known of the embedded database's folder without loading PGlite.
import { join } from "node:path";

/** The Postgres inside PGlite. A test fails when an upgrade changes it, since old data would stop opening. */
export const POSTGRES_MAJOR = "19";

export function databasePath(dataDir: string): string {
  return join(dataDir, "db");
}

/** The file that names the major version of the Postgres that wrote it. */
export function versionPath(dataDir: string): string {
  return join(databasePath(dataDir), "PG_VERSION");
}
