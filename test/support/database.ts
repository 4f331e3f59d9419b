import { randomBytes } from "node:crypto";
import postgres from "postgres";

/** False where the tests run on the embedded database. Tests with several replicas then skip. */
export const hasPostgres = Boolean(process.env.TEST_POSTGRES_URL);

export const SECRET = "a secret for tests, of more than 32 characters";

/** Runs `work` with a connection of its own. */
export async function withSql(url, work) {
  const sql = postgres(url, { max: 1, onnotice: () => {} });
  try {
    return await work(sql);
  } finally {
    await sql.end();
  }
}

/** The URL of a new, empty database. It goes when its throwaway server does. */
export async function freshDatabase(server = process.env.TEST_POSTGRES_URL) {
  const name = `test_${randomBytes(6).toString("hex")}`;
  await withSql(server, (sql) => sql`create database ${sql(name)}`);
  return new URL(name, server).href;
}
