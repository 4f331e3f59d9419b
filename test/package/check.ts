// `npm run check:package`: uses the package as people will get it. The git install takes the last commit.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { installedDemo, installedService, runsDemo } from "./programs.ts";
import { createProject, MANIFEST, ROOT, run } from "./project.ts";

const work = mkdtempSync(join(tmpdir(), "countersign-package-"));

async function step(name, check) {
  const result = await check();
  console.log(`ok  ${name}`);
  return result;
}

function pack() {
  run("npm", ["pack", "--pack-destination", work], ROOT);
  const tarball = join(work, `countersign-${MANIFEST.version}.tgz`);
  assert.doesNotMatch(run("tar", ["-tzf", tarball], work), /^package\/(src|test|bench|\.)/m);
  assert.ok(statSync(join(ROOT, MANIFEST.bin.countersign)).mode & 0o100, "the bin is not executable");
  return tarball;
}

/** With no other package in reach, an import of a dependency would throw. */
function importsAlone(project) {
  const alone = join(work, "alone");
  mkdirSync(join(alone, "node_modules"), { recursive: true });
  cpSync(join(project, "node_modules/countersign"), join(alone, "node_modules/countersign"), {
    recursive: true,
    filter: (path) => !path.endsWith("countersign/node_modules"),
  });
  const script = `
    import { Countersign } from "countersign";
    import * as client from "countersign/client";
    console.log(typeof Countersign, client.Countersign === Countersign);`;
  assert.equal(run("node", ["--input-type=module", "-e", script], alone), "function true\n");
  const required = run("node", ["-p", 'typeof require("countersign").Countersign'], alone);
  assert.equal(required, "function\n");
}

function typeCheck(project, files, ...flags) {
  const strict = ["--strict", "--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess"];
  const target = ["--module", "nodenext", "--target", "es2022", "--types", "node"];
  const tsc = join(ROOT, "node_modules/.bin/tsc");
  run(tsc, ["--noEmit", "--allowImportingTsExtensions", ...strict, ...target, ...flags, ...files], project);
}

/** The versions that the tests ran against. */
function locked(names) {
  const { packages } = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8"));
  return names.map((name) => `${name}@${packages[`node_modules/${name}`].version}`);
}

function checkOwnTypes(project) {
  cpSync(fileURLToPath(new URL("./user-code.ts", import.meta.url)), join(project, "user-code.ts"));
  typeCheck(project, ["user-code.ts"]);
}

function checkAdapters(project) {
  run("npm", ["install", ...locked([...Object.keys(MANIFEST.peerDependencies), "zod"])], project);
  cpSync(join(ROOT, "examples/agents"), join(project, "agents"), { recursive: true });
  const examples = ["client", "ai-sdk", "openai-agents", "langchain"].map((name) => `agents/${name}.ts`);
  // The frameworks' own declarations do not pass these flags.
  typeCheck(project, examples, "--skipLibCheck", "--exactOptionalPropertyTypes", "false");
  const imports = Object.keys(MANIFEST.exports)
    .filter((path) => !path.endsWith(".json"))
    .map((path) => `import "countersign${path.slice(1)}";`);
  run("node", ["--input-type=module", "-e", imports.join("\n")], project);
}

try {
  const tarball = await step("npm pack", pack);
  await step("checkout: npm run demo", () => runsDemo("npm", ["run", "demo", "--"], ROOT));
  const sources = { tarball, git: `git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}` };
  for (const [name, source] of Object.entries(sources)) {
    const project = join(work, name);
    await step(`${name}: installs`, () => createProject(project, [source, ...locked(["@types/node"])]));
    await step(`${name}: countersign demo`, () => installedDemo(project));
    await step(`${name}: countersign serve, with an approval`, () => installedService(project));
    await step(`${name}: the client's and the guard's types`, () => checkOwnTypes(project));
  }
  await step("the client imports with no dependency installed", () => importsAlone(join(work, "tarball")));
  await step("the adapters type-check and import", () => checkAdapters(join(work, "tarball")));
} finally {
  rmSync(work, { recursive: true, force: true });
}
