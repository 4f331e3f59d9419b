import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { messageOf } from "../../client/errors.ts";
import { databasePath, POSTGRES_MAJOR, versionPath } from "../../db/embedded/layout.ts";
import { secretPath } from "../../secrets/service-secret.ts";
import { type Finding, failure, note, ok, warning } from "./finding.ts";
import { secretFault } from "./secret.ts";

/** Looks only at the files: opening the database would write to it, and a running service has it locked. */
export async function* checkEmbedded(dataDir: string, env: NodeJS.ProcessEnv): AsyncGenerator<Finding> {
  const fault = secretFault(env);
  if (fault) yield fault;
  const move = "Choose another folder with --data-dir, or set DATABASE_URL.";
  try {
    let nearest = resolve(dataDir);
    while (!existsSync(nearest)) nearest = dirname(nearest);
    accessSync(`${nearest}/`, constants.W_OK);
    if (!existsSync(databasePath(dataDir))) {
      yield ok(`With no DATABASE_URL, \`serve\` will make the embedded database in ${dataDir}`);
      return;
    }
    const major = readFileSync(versionPath(dataDir), "utf8").trim();
    yield major === POSTGRES_MAJOR
      ? ok(`The embedded database is in ${dataDir}`)
      : failure(
          `${dataDir} was written by Postgres ${major}, and this version embeds ${POSTGRES_MAJOR}`,
          "Back it up with the version that wrote it, and restore that with this one.",
        );
    yield* checkSecretFile(secretPath(dataDir), env);
    yield note("Its migrations are checked and applied when `serve` starts");
  } catch (error) {
    yield failure(`Cannot keep data in ${dataDir}: ${messageOf(error)}`, move);
  }
}

function checkSecretFile(path: string, env: NodeJS.ProcessEnv): Finding[] {
  const { COUNTERSIGN_SECRET: given, COUNTERSIGN_SECRET_PREVIOUS: previous } = env;
  const stored = existsSync(path) ? readFileSync(path, "utf8").trim() : undefined;
  if (!given) {
    const fix = "Set COUNTERSIGN_SECRET to the value that the database was set up with.";
    return [stored ? ok(`The secret is in ${path}`) : failure("The database's secret is not set", fix)];
  }
  if (!stored || stored === given || stored === previous) return [];
  const fix = `To change the secret, start once with COUNTERSIGN_SECRET_PREVIOUS set to the old one. Then delete ${path}.`;
  return [warning(`COUNTERSIGN_SECRET is not the secret in ${path}`, fix)];
}
