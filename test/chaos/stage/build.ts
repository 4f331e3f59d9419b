import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { patched } from "./breaks.ts";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const SOURCES = ["src", "migrations", "package.json", "tsconfig.json"];
const run = promisify(execFile);

/** Compiles a copy of the work tree, or of the commit `ref`, in `dir`. Resolves to the command's path. */
export async function build(dir, { ref, patches = [] }) {
  mkdirSync(dir);
  if (ref) {
    await run("git", ["archive", "--output", join(dir, "source.tar"), "--end-of-options", ref, ...SOURCES], {
      cwd: ROOT,
    });
    await run("tar", ["-xf", "source.tar"], { cwd: dir });
  } else for (const source of SOURCES) cpSync(join(ROOT, source), join(dir, source), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(dir, "node_modules"));
  for (const patch of patches) {
    const path = join(dir, patch.file);
    writeFileSync(path, patched(readFileSync(path, "utf8"), patch));
  }
  await run(join(ROOT, "node_modules/.bin/tsc"), ["--noCheck", "--declaration", "false"], { cwd: dir }).catch(
    (error) => {
      throw new Error(`The source does not compile:\n${error.stdout}`);
    },
  );
  return join(dir, "dist/cli/main.js");
}
