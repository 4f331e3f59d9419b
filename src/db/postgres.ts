import { drizzle } from "drizzle-orm/postgres-js";
import postgres, { type Sql } from "postgres";
import { Refusal } from "../errors.ts";
import type { Database, Line } from "./database.ts";

const OLDEST_VERSION = 150000;
const QUERY_SECONDS = 10;

type Options = { max: number; query_timeout: number; max_pipeline?: number; connection?: { jit: "off" } };

function connect(url: string, options: Options): Sql {
  return postgres(url, {
    ...options,
    connect_timeout: 5,
    cancel_timeout: 1,
    backoff: () => 0.2,
    onnotice: () => {},
    connection: { application_name: "countersign", ...options.connection },
  });
}

/** Postgres ends the transaction of a replica that freezes while it holds the ledger's lock. */
const BEGIN = "begin isolation level read committed; set local idle_in_transaction_session_timeout = '3s'";

function lineOver(sql: Sql, prepare: boolean): Line {
  return {
    async ask(statement, parameters) {
      const rows = await sql.unsafe(statement, parameters, { prepare }).values().execute();
      return rows[0]?.[0] as string;
    },
    async control(statement) {
      await sql.unsafe(statement === "begin" ? BEGIN : statement).execute();
    },
  };
}

/** Refuses a server that Countersign cannot use, and says whether it is reached without a pooler. */
async function probe(url: string): Promise<{ direct: boolean }> {
  const sql = connect(url, { max: 1, query_timeout: QUERY_SECONDS });
  try {
    const rows = await sql.unsafe(
      `select pg_backend_pid() as pid, current_setting('server_version_num') as version,
              current_setting('server_encoding') as encoding`,
    );
    const [server] = rows;
    if (Number(server?.version) < OLDEST_VERSION)
      throw new Refusal("invalid", "Postgres 15 or later is needed.");
    if (server?.encoding !== "UTF8") {
      throw new Refusal(
        "invalid",
        `The database's encoding is ${server?.encoding}, and Countersign needs UTF8. \`createdb --encoding UTF8 --locale C --template template0 NAME\` makes one.`,
      );
    }
    // A pooler announces a process id of its own.
    return { direct: server.pid === rows.state.pid };
  } finally {
    await sql.end({ timeout: 2 });
  }
}

/** `queryTimeout` is in seconds, and 0 is none. It is what ends a query on a connection that has gone silent. */
export async function openPostgres(url: string, queryTimeout = QUERY_SECONDS): Promise<Database> {
  const { direct } = await probe(url);
  // Named statements and LISTEN may not survive a pooler. Nor does pipelining: PgBouncer takes the server back
  // after one answer although the next query has begun, and that query then hangs.
  // It also refuses the `jit` setting, without which Postgres spends 200 ms compiling a kill's 1 ms query.
  const settings = direct ? { connection: { jit: "off" as const } } : { max_pipeline: 1 };
  const pool = connect(url, { max: 6, query_timeout: queryTimeout, ...settings });
  const own = connect(url, { max: 1, query_timeout: 6, ...settings });
  return {
    kind: "postgres",
    orm: drizzle(pool),
    line: lineOver(own, direct),
    listen(channel, onNotify) {
      // The feed's poll covers for a listener that could not start.
      if (direct) pool.listen(channel, onNotify, onNotify).catch(() => {});
    },
    async close() {
      await Promise.all([pool.end({ timeout: 2 }), own.end({ timeout: 2 })]);
    },
  };
}
