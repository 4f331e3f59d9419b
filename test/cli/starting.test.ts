import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { hashKey } from "../../src/policy/keys.ts";
import { parsePolicy } from "../../src/policy/load.ts";
import { emptyFolder } from "../setup/folder.ts";
import { cli, spawnCli } from "../support/cli.ts";
import { KEYS, setUp } from "../support/service.ts";

const fails = (text) => ({ code: 1, stderr: expect.stringContaining(text) });

it.each(["agent", "operator"])("makes an %s's key, with lines that load as a policy", async (role) => {
  const { stdout } = await cli(["key", role, "night shift"]);
  const key = /COUNTERSIGN_KEY=(\S+)/.exec(stdout)[1];
  const policy = parsePolicy(stdout.slice(stdout.indexOf(`${role}s:`)));
  expect(policy.keys.get(hashKey(key))).toEqual({ role, name: "night shift" });
});

it("ends quietly when its reader has gone", async () => {
  const { child, ended } = spawnCli(["init", "--link"]);
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
});

it("lists the hook's options under `help hook`", async () => {
  expect((await cli(["help", "hook"])).stdout).toContain("--timeout <seconds>");
});

it("names the fix when the service cannot start", async () => {
  const world = await setUp();
  const cwd = emptyFolder();
  const serve = (args, env) => cli(["serve", "--port", "0", ...args], { cwd, env });
  const policy = ["--policy", world.policyPath];
  expect(await serve([])).toMatchObject(fails("`countersign init` writes one"));
  expect(await serve(policy)).toMatchObject(fails("SLACK_BOT_TOKEN is not set. Copy"));
  expect(await serve(policy, { ...world.env, LOG_LEVEL: "loud" })).toMatchObject(fails("LOG_LEVEL must be"));
  expect(existsSync(join(cwd, ".countersign"))).toBe(false);

  const embedded = [...policy, "--data-dir", join(world.policyPath, "data")];
  expect(await serve(embedded, world.slack.env("socket"))).toMatchObject(fails("--data-dir"));
  const taken = [...policy, "--port", new URL(world.url).port];
  expect(await serve(taken, world.env)).toMatchObject(fails("is taken. Stop what is using it"));
});

it("gives the env file to operators' commands and never to an agent's", async () => {
  const world = await setUp();
  const cwd = emptyFolder();
  writeFileSync(join(cwd, ".env"), `COUNTERSIGN_KEY=${KEYS.omar}\n`);
  writeFileSync(join(cwd, "bad.env"), "# a comment\nCOUNTERSIGN_KEY\n");
  const run = (args, env, input) => cli(args, { cwd, input, env: { COUNTERSIGN_URL: world.url, ...env } });

  expect(await run(["pending"])).toMatchObject({ code: 0, stdout: "No request is waiting.\n" });
  expect(await run(["audit", "key"])).toMatchObject({ code: 0 });
  expect(await run(["pending"], { COUNTERSIGN_KEY: KEYS.support })).toMatchObject(fails("operator's key"));
  expect(await run(["pending", "--env", "bad.env"])).toMatchObject(fails("bad.env:2: expected NAME=value"));

  expect(await run(["mcp", "--", process.execPath, "-e", "0"])).toMatchObject(fails("No key"));
  const call = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    tool_use_id: "t",
    tool_name: "note",
    tool_input: {},
  };
  const hook = await run(["hook"], {}, JSON.stringify(call));
  expect(hook.stdout + hook.stderr).toContain("No key");
});

it.each(["kill", "pending", "serve", "doctor", "init", "demo"])(
  "loads none of the server's libraries for %s --help",
  async (name) => {
    const folder = emptyFolder();
    const [hooks, register, log] = ["hooks.mjs", "register.mjs", "loaded"].map((file) => join(folder, file));
    writeFileSync(
      hooks,
      `import { appendFileSync } from "node:fs";
     export function load(url, context, next) {
       appendFileSync(${JSON.stringify(log)}, url + "\\n");
       return next(url, context);
     }`,
    );
    writeFileSync(register, `import { register } from "node:module"; register("${pathToFileURL(hooks)}");`);
    expect(await cli([name, "--help"], { env: { NODE_OPTIONS: `--import ${register}` } })).toMatchObject({
      code: 0,
    });
    const libraries = new Set(readFileSync(log, "utf8").match(/(?<=node_modules\/)[^/]+/g));
    for (const small of ["tsx", "esbuild", "fastest-levenshtein"]) libraries.delete(small);
    expect([...libraries]).toEqual(["commander"]);
  },
);
