import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { emptyFolder } from "../setup/folder.ts";
import { cli, spawnCli } from "../support/cli.ts";

it("ignores the environment, prints a key that works, and cleans up on Ctrl-C", async () => {
  const cwd = emptyFolder();
  writeFileSync(join(cwd, ".env"), "not an env file");
  const unusable = {
    DATABASE_URL: "no",
    SLACK_API_URL: "no",
    COUNTERSIGN_URL: "no",
    COUNTERSIGN_SECRET: "no",
  };
  const demo = spawnCli(["demo"], { cwd, env: { ...unusable, TMPDIR: cwd } });
  onTestFinished(() => void demo.child.kill());
  const folders = () => readdirSync(cwd).filter((name) => name.startsWith("countersign-demo-"));

  await demo.printed(/waiting for a person/);
  const [, page] = await demo.printed(/Open (\S+)/);
  expect(await (await fetch(page)).text()).toContain("Viewing as");
  const [, COUNTERSIGN_URL, COUNTERSIGN_KEY] = await demo.printed(
    /COUNTERSIGN_URL=(\S+) COUNTERSIGN_KEY=(\S+)/,
  );
  const operator = { cwd: emptyFolder(), env: { COUNTERSIGN_URL, COUNTERSIGN_KEY } };
  const [id] = (await cli(["pending"], operator)).stdout.split(" ");
  await cli(["approve", id], operator);
  await demo.printed(/Refunded ₹1,200 .*Approved by Omar/);

  expect(folders()).toHaveLength(1);
  demo.child.kill("SIGINT");
  expect(await demo.ended).toMatchObject({ code: 0, stderr: "" });
  expect(folders()).toEqual([]);
}, 240_000);
