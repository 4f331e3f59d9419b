import { closeSync, fsyncSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** Forces a file, or a directory's list of names, to the disk. */
export function flushPath(path: string): void {
  // Windows cannot flush a directory, nor a file that was opened for reading.
  if (process.platform === "win32") return;
  const fd = openSync(path, "r");
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

export function flushTree(directory: string): void {
  for (const name of readdirSync(directory, { recursive: true, encoding: "utf8" }))
    flushPath(join(directory, name));
  flushPath(directory);
}
