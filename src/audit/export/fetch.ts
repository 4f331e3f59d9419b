import { createReadStream, statSync } from "node:fs";
import { type Query, withQuery } from "../../client/query.ts";
import { type Endpoint, open } from "../../client/transport.ts";
import { Refusal } from "../../errors.ts";
import type { Bytes } from "./lines.ts";

/** A filter that matches little keeps the service quiet while it reads, and pruning answers only when done. */
export const PATIENCE_MS = 30 * 60_000;

/** An export as the service sends it. Throws if it stops short. */
export async function* fetchExport(endpoint: Endpoint, query: Query = {}): AsyncGenerator<Uint8Array> {
  const response = await open(endpoint, withQuery("/v1/audit/export", query), { timeoutMs: PATIENCE_MS });
  try {
    yield* response;
  } catch {
    throw new Refusal("unavailable", "The export broke off before its end, and is not whole. Run it again.");
  }
}

/** An export in a file, or with `-` on standard input. */
export function exportInFile(path: string): Bytes {
  if (path === "-") return process.stdin;
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found || found.isDirectory()) throw new Refusal("not_found", `There is no file ${path}.`);
  return createReadStream(path, { highWaterMark: 256 * 1024 });
}
