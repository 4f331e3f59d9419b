import type { SQL } from "drizzle-orm";
import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core";

/** Drizzle over either driver; a transaction is one too. */
export type Orm = PgDatabase<PgQueryResultHKT>;

/** The ledger's own connection. Statements are sent at once, in order, without waiting for earlier answers. */
export interface Line {
  /** The single text value that the statement selects. */
  ask(statement: string, parameters: string[]): Promise<string>;
  control(statement: "begin" | "commit" | "rollback"): Promise<void>;
}

export interface Database {
  kind: "postgres" | "embedded";
  orm: Orm;
  line: Line;
  /** A hint only: notifications get lost, and never pass a transaction pooler. */
  listen(channel: string, onNotify: () => void): void;
  close(): Promise<void>;
}

/** The rows of a raw query. Drizzle returns them as an array from `postgres` and as `rows` from PGlite. */
export async function rowsOf<Row>(orm: Orm, query: SQL): Promise<Row[]> {
  const result = (await orm.execute(query)) as Row[] | { rows: Row[] };
  return Array.isArray(result) ? result : result.rows;
}

/** The driver's error beneath Drizzle's, whose own message holds the query's parameters. */
export function driverError(error: unknown): Error & { code?: string } {
  if (!(error instanceof Error)) return new Error(String(error));
  return "params" in error && error.cause ? driverError(error.cause) : error;
}
