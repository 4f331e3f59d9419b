import { resolve } from "node:path";
import { PGlite, types } from "@electric-sql/pglite";
import { drizzle } from "drizzle-orm/pglite";
import type { Database } from "../database.ts";
import { lockDirectory, prepareDirectory } from "./directory.ts";
import { startOnDisk } from "./disk.ts";
import { keepUp } from "./upkeep.ts";

const UPKEEP_EVERY_MS = 30_000;

function wrap(pg: PGlite, afterClose: () => void): Database {
  const orm = drizzle(pg);
  // Text passes both ways as it is, whatever type the statement gives it.
  const untouched = Object.fromEntries(
    [...Object.keys(types.parsers), ...Object.keys(types.serializers)].map((type) => [
      type,
      (text: string) => text,
    ]),
  );
  const asText = { rowMode: "array", parsers: untouched, serializers: untouched } as const;
  let closed: Promise<void> | undefined;
  // Whatever makes a pass fail makes requests fail too, and is reported there.
  const upkeep = setInterval(() => keepUp(orm).catch(() => {}), UPKEEP_EVERY_MS).unref();
  return {
    kind: "embedded",
    orm,
    line: {
      async ask(statement, parameters) {
        const { rows } = await pg.query<[string]>(statement, parameters, asText);
        return rows[0]?.[0] ?? "";
      },
      // There is one writer, and each of the ledger's writes is a single statement that checks the log's head.
      async control() {},
    },
    listen(channel, onNotify) {
      // It fails only once the database is closed, and the poll is the guarantee in any case.
      pg.listen(channel, onNotify).catch(() => {});
    },
    close() {
      clearInterval(upkeep);
      closed ??= pg.close().finally(afterClose);
      return closed;
    },
  };
}

/** Postgres inside this process, with its files in `dataDir`/db. With null it lives in memory. */
export async function openEmbedded(dataDir: string | null): Promise<Database> {
  if (dataDir === null) return wrap(await PGlite.create(), () => {});
  const unlock = lockDirectory(resolve(dataDir));
  try {
    return wrap(await startOnDisk(await prepareDirectory(resolve(dataDir))), unlock);
  } catch (error) {
    unlock();
    throw error;
  }
}
