import { sql } from "drizzle-orm";
import { fetchExport } from "../../src/audit/export/fetch.ts";
import { verifyExport } from "../../src/audit/verify/verify.ts";
import { cli } from "../support/cli.ts";
import { KEYS, note } from "../support/service.ts";

/** Runs the command line as an operator, in the world's directory. */
export function operator(world, url = world.url) {
  return (...args) =>
    cli(args, { cwd: world.dir, env: { COUNTERSIGN_URL: url, COUNTERSIGN_KEY: KEYS.omar } });
}

export const asOperator = (replica, method, path, body) =>
  replica.http(method, `/v1/audit${path}`, { key: "omar", body });

export async function checkpoint(replica) {
  return (await asOperator(replica, "POST", "/checkpoints")).body;
}

export const exportFrom = (replica, query) => fetchExport({ url: replica.url, key: KEYS.omar }, query);

/** What `audit verify` does, without a process of its own. */
export async function verifyLive(replica, checkpoints = []) {
  const { keys } = (await asOperator(replica, "GET", "/keys")).body;
  return verifyExport(exportFrom(replica), { keys, checkpoints });
}

export async function writeNotes(replica, count, rest) {
  await Promise.all(Array.from({ length: count }, () => replica.decide(note(rest))));
}

/** Changes the log as its owner could, with the trigger off. */
export function tamper(world, statement) {
  return world.core.db.orm.transaction(async (tx) => {
    await tx.execute(sql`alter table audit_entries disable trigger append_only`);
    await tx.execute(sql.raw(statement));
    await tx.execute(sql`alter table audit_entries enable trigger append_only`);
  });
}
