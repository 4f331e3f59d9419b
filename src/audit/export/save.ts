import { createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { flushPath } from "../../db/embedded-flush.ts";
import { Refusal } from "../../errors.ts";
import type { Bytes } from "./lines.ts";

/** The file gets its name only once all of it is on the disk, and never replaces another: that may be an archive. */
export async function saveExport(bytes: Bytes, path: string): Promise<void> {
  if (existsSync(path)) throw new Refusal("conflict", `${path} already exists. Choose another name.`);
  if (!existsSync(dirname(path))) throw new Refusal("not_found", `There is no directory ${dirname(path)}.`);
  const partial = `${path}.${process.pid}.partial`;
  try {
    await pipeline(bytes, createWriteStream(partial, { flags: "wx", mode: 0o600, flush: true }));
    await rename(partial, path);
    flushPath(dirname(path));
  } finally {
    await rm(partial, { force: true });
  }
}
