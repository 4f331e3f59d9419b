import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { program } from "../../src/cli/program.ts";
import { policySchema } from "../../src/policy/file/policy-schema.ts";
import { refusalOf } from "../policy/support.ts";
import { pages } from "./pages.ts";

const root = await program();
const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));

const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];
const flagsOf = (command) => flagsIn(command.helpInformation());
const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);
const chaosFlags = flagsIn(readFileSync("test/chaos/main.ts", "utf8"));

/** What is wrong with the words that follow `countersign`. Capitals stand for any word. */
function faultsOf(words, command = root) {
  const [first = "", ...rest] = words;
  if (command.commands.length > 0 && /^[a-z]/.test(first)) {
    const named = command.commands.find((known) => known.name() === first);
    return named ? faultsOf(rest, named) : [first];
  }
  return flagsIn(words.join(" ")).filter((flag) => !flagsOf(command).includes(flag));
}

function typedIn(line) {
  const [, words] = /^(?:\$ |[A-Z_]+=\S+ )*(?:npx )?countersign ([^#>|]*)/.exec(line) ?? [];
  const [, toServe] = /^npm start -- (.*)/.exec(line) ?? [];
  return (toServe ? `serve ${toServe}` : words)?.trim().split(/ +/);
}

function isBroken(link, from) {
  if (/^https?:/.test(link)) return false;
  const [file, anchor] = link.split("#");
  const path = file ? join(dirname(from), file) : from;
  return anchor ? !pages.find((page) => page.path === path)?.anchors.includes(anchor) : !existsSync(path);
}

describe.each(pages)("$path", ({ path, links, code, yaml }) => {
  test("its links lead somewhere", () => {
    expect(links.filter((link) => isBroken(link, path))).toEqual([]);
  });

  test("its commands, flags, scripts and programs exist", () => {
    const anyFlag = [...leavesOf(root).flatMap(flagsOf), ...flagsOf(root), ...chaosFlags, "--custom"];
    const faults = code.flatMap((line) => [
      ...faultsOf(typedIn(line) ?? []),
      ...(line.startsWith("--") ? flagsIn(line).filter((flag) => !anyFlag.includes(flag)) : []),
      ...(line.startsWith("npm run chaos") ? flagsIn(line).filter((flag) => !chaosFlags.includes(flag)) : []),
      ...(line.match(/(?<=npm run )[\w:]+/g) ?? []).filter((script) => !scripts[script]),
      ...(line.match(/(?<![\w/.])(?:bench|examples|src|test)\/[\w./-]+/g) ?? []).filter(
        (file) => !existsSync(file),
      ),
    ]);
    expect(faults).toEqual([]);
  });

  test("its policies load", () => {
    const policies = yaml.filter((text) =>
      Object.keys(parse(text) ?? {}).some((key) => key in policySchema.shape),
    );
    const withHashes = policies.map((text) => text.replace("sha256:...", `sha256:${"0".repeat(64)}`));
    expect(withHashes.map(refusalOf).filter(Boolean)).toEqual([]);
  });
});

test("the check tells a wrong command or flag from a right one", () => {
  expect(faultsOf(typedIn("A=1 npx countersign audit export --out x # --note"))).toEqual([]);
  expect(faultsOf(typedIn("countersign audit exprot"))).toEqual(["exprot"]);
  expect(faultsOf(typedIn("$ countersign kill all --strict"))).toEqual(["--strict"]);
});

test("every flag is on some page", () => {
  const documented = pages.flatMap(({ code }) => code.flatMap(flagsIn));
  expect(
    leavesOf(root)
      .flatMap(flagsOf)
      .filter((flag) => !documented.includes(flag)),
  ).toEqual([]);
});

test("the README leads to every page", () => {
  const [readme, , ...docs] = pages;
  expect(docs.map(({ path }) => path).filter((path) => !readme.links.includes(path))).toEqual([]);
});
