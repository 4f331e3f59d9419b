// PGlite starts Postgres with fsync off, and its file system ignores fsync and fdatasync even when they are on.
// With what is here a commit is on the disk before it is acknowledged; test/db/embedded-durability.test.ts
// watches the system calls to show it.
import { fsyncSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { Refusal } from "../../errors.ts";
import { flushPath } from "../flush.ts";

/** The parts of Emscripten's Node file system that PGlite leaves untyped. A directory has no `nfd`. */
interface HostFiles {
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
  realPath(node: unknown): string;
  tryFSOperation(operation: () => void): void;
}

function addFsync(files: HostFiles): void {
  files.stream_ops.fsync = ({ nfd, node }) => {
    files.tryFSOperation(() => (nfd === undefined ? flushPath(files.realPath(node)) : fsyncSync(nfd)));
    return 0;
  };
}

class DurableFiles extends NodeFS {
  /** Postgres gives up when its log cannot be written or flushed. */
  aborted = false;

  override async init(...[pg, given]: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(pg, given);
    emscriptenOpts.preRun?.push((module) => addFsync(module.NODEFS as unknown as HostFiles));
    emscriptenOpts.onAbort = () => {
      this.aborted = true;
    };
    return { emscriptenOpts };
  }
}

export async function startOnDisk(directory: string): Promise<PGlite> {
  const files = new DurableFiles(directory);
  const pg = await PGlite.create({
    fs: files,
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
      // The default method, fdatasync, cannot be reached from outside the WebAssembly module.
      ...["-c", "wal_sync_method=fsync"],
    ],
  });
  // PGlite would go on feeding an aborted Postgres, which spins for ever and freezes the whole process.
  const send = pg.execProtocolRawSync.bind(pg);
  pg.execProtocolRawSync = (message) => {
    if (!files.aborted) return send(message);
    throw new Refusal(
      "unavailable",
      "The embedded database has stopped. Check the data directory's disk for space and errors, then restart.",
    );
  };
  return pg;
}
