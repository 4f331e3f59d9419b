import { createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { flushPath } from "../../db/flush.ts";
import { Refusal } from "../../errors.ts";
import type { Bytes } from "./lines.ts";

function refuseExisting(path: string): void {
  if (existsSync(path)) throw new Refusal("conflict", `${path} already exists. Choose another name.`);
}

/** The file gets its name only once all of it is on the disk, and never replaces another: that may be an archive. */
export async function saveExport(bytes: Bytes, path: string): Promise<void> {
  refuseExisting(path);
  if (!existsSync(dirname(path))) throw new Refusal("not_found", `There is no directory ${dirname(path)}.`);
  const partial = `${path}.${process.pid}.partial`;
  try {
    await pipeline(bytes, createWriteStream(partial, { flags: "wx", mode: 0o600, flush: true }));
    // Again, since the export may have taken minutes.
    refuseExisting(path);
    await rename(partial, path);
    flushPath(dirname(path));
  } finally {
    await rm(partial, { force: true });
  }
}
