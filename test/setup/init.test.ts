import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { hashKey } from "../../src/policy/keys.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { parseEnvFile } from "../../src/setup/env-file.ts";
import { init } from "../../src/setup/init.ts";
import { validateManifest } from "../../src/standin/index.ts";
import { emptyFolder } from "./folder.ts";

const variablesOf = (folder, name) => parseEnvFile(readFileSync(join(folder, name), "utf8"), name);
const manifestIn = (lines) =>
  JSON.parse(new URL(lines.find((line) => line.startsWith("https:"))).searchParams.get("manifest_json"));

it("writes a policy with a limit and a budget, and each key privately in a file of its own", async () => {
  const folder = join(emptyFolder(), "new");
  const lines = init(folder, { reviewer: "U0MEERA", channel: "C0APPROVALS" });
  const policy = await loadPolicy(join(folder, "countersign.yaml"));
  expect(policy.warnings).toEqual([]);
  expect(policy.tools.get("refund_order").limits.map(({ name }) => name)).toEqual(["refunds per order"]);
  expect(policy.agents.get("support").budget.run.steps).toBe(20n);
  expect(policy.operators.get("admin").slackUser).toBe("U0MEERA");
  expect(policy.reviews.get("default").channel).toBe("C0APPROVALS");

  for (const [name, role] of Object.entries({ ".env": "operator", "agent.env": "agent" })) {
    const key = variablesOf(folder, name).get("COUNTERSIGN_KEY");
    expect(policy.keys.get(hashKey(key)).role).toBe(role);
    expect(statSync(join(folder, name)).mode & 0o777).toBe(0o600);
    expect(readFileSync(join(folder, ".gitignore"), "utf8").split("\n")).toContain(name);
    expect(lines.join()).not.toContain(key);
  }
  expect(manifestIn(lines)).toEqual(JSON.parse(readFileSync("manifest.json", "utf8")));
});

it.each(["https://cs.example.com", "https://cs.example.com/slack/events/"])(
  "makes an HTTP app for %s",
  (http) => {
    const folder = emptyFolder();
    const manifest = manifestIn(init(folder, { channel: "#approvals", http }));
    const url = "https://cs.example.com/slack/events";
    expect(validateManifest(manifest)).toEqual([]);
    expect(manifest.features.slash_commands[0].url).toBe(url);
    expect(manifest.settings).toMatchObject({
      socket_mode_enabled: false,
      interactivity: { request_url: url },
      event_subscriptions: { request_url: url },
    });
    expect([...variablesOf(folder, ".env").keys()]).toContain("SLACK_SIGNING_SECRET");
  },
);

it.each(["countersign.yaml", ".env", "agent.env"])("writes nothing beside an existing %s", (name) => {
  const folder = emptyFolder();
  writeFileSync(join(folder, name), "mine");
  expect(() => init(folder, { channel: "approvals" })).toThrow("Nothing was written");
  expect(readdirSync(folder)).toEqual([name]);
  expect(readFileSync(join(folder, name), "utf8")).toBe("mine");
});

it("leaves an existing .gitignore alone and says what to add", () => {
  const folder = emptyFolder();
  writeFileSync(join(folder, ".gitignore"), "mine");
  expect(init(folder, { channel: "approvals" }).join()).toContain("Add .env, agent.env");
  expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe("mine");
});

it.each([
  [{ reviewer: "Meera" }, "--reviewer takes"],
  [{ channel: "two words" }, "--channel takes"],
  [{ http: "http://cs.example.com" }, "HTTPS address"],
])("refuses %j before it writes", (options, cause) => {
  const folder = emptyFolder();
  expect(() => init(folder, { channel: "approvals", ...options })).toThrow(cause);
  expect(readdirSync(folder)).toEqual([]);
});
