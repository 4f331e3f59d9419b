// A backup is a dump's lines under a heading, gzipped: gzip's checksum catches a file that is cut or damaged.
import { createReadStream } from "node:fs";
import { pipeline, Readable, type Transform } from "node:stream";
import { constants, createGunzip, createGzip } from "node:zlib";
import { linesOf } from "../audit/export/lines.ts";
import { saveExport } from "../audit/export/save.ts";
import { Refusal } from "../errors.ts";
import type { Dump } from "./dump.ts";

const HEADING = "countersign-backup-1 version";
const CHUNK_BYTES = 256 * 1024;

/** Gives the number of rows. */
export async function writeBackup({ version, lines }: Dump, path: string): Promise<number> {
  let count = 0;
  async function* bytes(): AsyncGenerator<Buffer> {
    yield Buffer.from(`${HEADING} ${version}\n`);
    for await (const batch of lines) {
      count += batch.length;
      yield Buffer.from(`${batch.join("\n")}\n`);
    }
  }
  // A generator, so that nothing is read unless the file can be written.
  async function* gzipped(): AsyncGenerator<Buffer> {
    yield* through(
      Readable.from(bytes(), { objectMode: false }),
      createGzip({ level: constants.Z_BEST_SPEED }),
    );
  }
  await saveExport(gzipped(), path);
  return count;
}

/** A failure of either stream reaches whoever reads the result. */
function through(source: Readable, transform: Transform): AsyncIterable<Buffer> {
  return pipeline(source, transform, () => {});
}

async function* storedLines(path: string): AsyncGenerator<string[]> {
  try {
    for await (const lines of linesOf(
      through(createReadStream(path), createGunzip({ chunkSize: CHUNK_BYTES })),
    ))
      if (lines.length > 0) yield lines;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new Refusal("not_found", `There is no file ${path}.`);
    throw notABackup(path, message);
  }
}

function notABackup(path: string, cause: string): Refusal {
  return new Refusal(
    "invalid",
    `${path} is not a whole backup from \`countersign database backup\` (${cause}). Nothing was restored.`,
  );
}

export async function readBackup(path: string): Promise<Dump> {
  const stored = storedLines(path);
  const [heading = "", ...first]: string[] = (await stored.next()).value ?? [];
  const version = new RegExp(`^${HEADING} ([1-9]\\d*)$`).exec(heading)?.[1];
  if (!version) throw notABackup(path, "it has no heading");
  async function* lines(): AsyncGenerator<string[]> {
    yield first;
    yield* stored;
  }
  return { version: Number(version), lines: lines() };
}
