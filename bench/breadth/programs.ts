import { execFile } from "node:child_process";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { KEYS } from "../../test/support/shop.ts";
import { MAIN } from "../rig/rig.ts";

/** A module of the build that is being timed, by its path in dist. */
export const built = (path) => import(new URL(`../${path}`, pathToFileURL(MAIN)).href);

/** Ways to run whole processes in `dir`. Each resolves to the output, and fails unless the exit code is 0. */
export function programsFor(service, dir) {
  const envFor = (key) => ({
    PATH: process.env.PATH,
    COUNTERSIGN_URL: service.url,
    COUNTERSIGN_KEY: KEYS[key],
    XDG_STATE_HOME: dir,
  });

  async function node(args, { key = "omar", env, input } = {}) {
    const options = { cwd: dir, env: { ...envFor(key), ...env }, maxBuffer: 2 ** 28 };
    const running = promisify(execFile)(process.execPath, args, options);
    running.child.stdin.end(input);
    return (await running).stdout;
  }

  return { envFor, node, countersign: (args, options) => node([MAIN, ...args], options) };
}
