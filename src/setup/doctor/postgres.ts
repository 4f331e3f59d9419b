import { sql, TransactionRollbackError } from "drizzle-orm";
import { connect } from "../../db/connect.ts";
import { type Database, driverError, type Orm, rowsOf } from "../../db/database.ts";
import { pendingMigrations } from "../../db/migrate.ts";
import { briefly } from "../../db/transaction.ts";
import { Refusal } from "../../errors.ts";
import type { Policy } from "../../policy/types.ts";
import { liveReplicas } from "../../replicas/heartbeat.ts";
import { openKeyring } from "../../secrets/keyring.ts";
import { type Finding, failure, ok } from "./finding.ts";
import { judgeReplicas } from "./replicas.ts";
import { secretFault } from "./secret.ts";

type State = { now: string; isSetUp: boolean; mayCreate: boolean };

const STATE = sql`select (extract(epoch from now()) * 1000)::bigint::text as now,
  to_regclass('countersign_migrations') is not null as "isSetUp",
  coalesce(has_schema_privilege(current_schema(), 'create'), false) as "mayCreate"`;

export async function* checkPostgres(
  url: string,
  env: NodeJS.ProcessEnv,
  policy: Policy | undefined,
): AsyncGenerator<Finding> {
  const fault = secretFault(env);
  if (fault) yield fault;
  let db: Database | undefined;
  try {
    db = await connect(url);
    yield ok("Postgres answers at DATABASE_URL");
    const [state] = await rowsOf<State>(db.orm, STATE);
    yield await checkMigrations(db.orm, state?.mayCreate);
    if (!state?.isSetUp) return;
    if (!fault) yield await checkStoredSecret(db.orm, env);
    yield* judgeReplicas(await liveReplicas(db.orm, Number(state.now)), policy);
  } catch (error) {
    const fix = db
      ? "Grant the role in DATABASE_URL access to Countersign's tables."
      : "Check that Postgres 15 or later is running there, and the user, password and database in the address.";
    yield failure(driverError(error).message, fix);
  } finally {
    await db?.close();
  }
}

async function checkMigrations(orm: Orm, mayCreate: boolean | undefined): Promise<Finding> {
  try {
    const { length } = await pendingMigrations(orm);
    if (length === 0) return ok("The migrations are up to date");
    if (mayCreate) return ok(`\`serve\` will apply the missing migrations (${length}) when it starts`);
    return failure(
      `Migrations are missing (${length}), and this role may not create tables`,
      "Start `countersign serve` once as a role that may, or grant this one CREATE on the schema.",
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return failure("This version cannot use the database", error.message);
  }
}

/** Opens the keyring as `serve` would, and takes back whatever that wrote. */
async function checkStoredSecret(orm: Orm, env: NodeJS.ProcessEnv): Promise<Finding> {
  try {
    await briefly(orm, async (tx) => {
      await openKeyring(tx, env.COUNTERSIGN_SECRET ?? "", env.COUNTERSIGN_SECRET_PREVIOUS);
      throw new TransactionRollbackError();
    });
  } catch (error) {
    if (error instanceof Refusal) return failure("The secret does not open this database", error.message);
    if (!(error instanceof TransactionRollbackError)) throw error;
  }
  return ok("COUNTERSIGN_SECRET opens this database");
}
