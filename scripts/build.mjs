import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = resolve(root, "dist");

rmSync(dist, { recursive: true, force: true });

// Run through Node, since on Windows the `tsc` on the path is a shell script.
const typescript = dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
execFileSync(process.execPath, [join(typescript, "bin/tsc")], { cwd: root, stdio: "inherit" });

const assets = "standin/page/assets";
cpSync(join(root, "src", assets), join(dist, assets), { recursive: true });

// The hook starts before every tool call, and one file loads faster than ten.
const hook = join(dist, "hook/main.js");
buildSync({
  entryPoints: [hook],
  outfile: hook,
  allowOverwrite: true,
  bundle: true,
  format: "esm",
  platform: "node",
  // Few inputs need the strict parser, so it is still loaded on demand.
  external: ["../mcp/*"],
  logLevel: "warning",
});

chmodSync(join(dist, "cli/main.js"), 0o755);
