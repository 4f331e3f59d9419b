import { Refusal } from "../errors.ts";
import { type Database, driverError, type Orm } from "./database.ts";
import { openPostgres } from "./postgres.ts";

export const NO_TIMEOUT = 0;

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
  return url ? connect(url, queryTimeout) : (await import("./embedded/open.ts")).openEmbedded(dataDir);
}

export async function closing<T>(opening: Promise<Database>, work: (orm: Orm) => Promise<T>): Promise<T> {
  const db = await opening;
  try {
    return await work(db.orm);
  } finally {
    await db.close();
  }
}
