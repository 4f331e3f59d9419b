import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { examine } from "../../src/setup/doctor/examine.ts";
import { startStandIn } from "../../src/standin/index.ts";
import { freePort } from "../support/cluster.ts";
import { freshDatabase, SECRET, withSql } from "../support/database.ts";
import { hasPostgres, KEYS, setUp, shopPolicy } from "../support/service.ts";
import { emptyFolder } from "./folder.ts";

/** All that it says, and its failures and warnings alone. Each of those must carry a fix. */
async function findings(setup) {
  const all = [];
  for await (const finding of examine(setup)) all.push(finding);
  const faults = all.filter(({ level }) => level === "failure" || level === "warning");
  for (const { fix } of faults) expect(fix).toMatch(/\w/);
  const line = ({ level, text, fix = "" }) => `${level}: ${text} | ${fix}`;
  return { all: all.map(line).join("\n"), faults: faults.map(line) };
}

/** With no service running. */
async function doctor({ policy, env, standIn, prepare } = {}) {
  const folder = emptyFolder();
  const slack = await startStandIn(standIn);
  onTestFinished(() => slack.close());
  const setup = { policyPath: join(folder, "policy.yaml"), dataDir: join(folder, "data") };
  writeFileSync(setup.policyPath, stringify(shopPolicy(policy)));
  prepare?.({ slack, ...setup });
  const service = { COUNTERSIGN_URL: `http://127.0.0.1:${await freePort()}`, COUNTERSIGN_KEY: KEYS.omar };
  return {
    slack,
    folder,
    ...(await findings({ ...setup, env: { ...slack.env("socket"), ...service, ...env } })),
  };
}

const review = (change) => ({ policy: (policy) => Object.assign(policy.reviews.default, change) });
const top = (change) => ({ policy: (policy) => Object.assign(policy, change) });
const withoutScope = (lost) => ({
  prepare({ slack }) {
    slack.settings.scopes = slack.settings.scopes.filter((scope) => scope !== lost);
  },
});
const embedded = (files) => ({
  prepare({ dataDir }) {
    mkdirSync(join(dataDir, "db"), { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(dataDir, name), text);
  },
});
const lookups = {
  order: { url: "https://orders.example.com/1", headers: { Authorization: `Bearer \${ORDERS}` } },
};

it("passes a sound set-up, and posts and writes nothing", async () => {
  const { faults, all, slack, folder } = await doctor(
    review({ channel: "#approvals", groups: ["@finance"] }),
  );
  expect(faults).toEqual([]);
  expect(all).toMatch(/Slack accepts \d+ sample cards/);
  expect([slack.messages(), slack.sockets(), readdirSync(folder)]).toEqual([[], 0, ["policy.yaml"]]);
});

it.each([
  [
    /failure: SLACK_BOT_TOKEN does not work \(invalid_auth\).*Install App/,
    { env: { SLACK_BOT_TOKEN: "wrong" } },
  ],
  [/failure: SLACK_APP_TOKEN does not work.*connections:write/, { env: { SLACK_APP_TOKEN: "wrong" } }],
  [/failure: SLACK_BOT_TOKEN holds an xapp- token/, { env: { SLACK_BOT_TOKEN: ["xapp", "1"].join("-") } }],
  [/failure: SLACK_APP_TOKEN is not set/, { env: { SLACK_APP_TOKEN: "" } }],
  [/failure: .*http_503.*connection to Slack/, { prepare: ({ slack }) => slack.faults.outage(true) }],
  [/failure: The app lacks the scope commands.*reinstall/, withoutScope("commands")],
  [/warning: The app lacks the scope groups:history/, withoutScope("groups:history")],
  [/failure: The app is not in #uninvited.*\/invite/, review({ channel: "#uninvited" })],
  [/failure: #archived \(C0ARCHIVED\) is archived/, top({ audit: { channel: "C0ARCHIVED" } })],
  [/failure: #shared is shared with another organisation/, top({ digest: { channel: "#shared" } })],
  [/failure: The app cannot see #aprovals/, review({ channel: "#aprovals" })],
  [/failure: Review default: Slack does not find nobody@acme.com/, review({ users: ["nobody@acme.com"] })],
  [/failure: Review default: U0GUEST would be told "Guests/, review({ users: ["U0MEERA", "U0GUEST"] })],
  [
    /failure: Review default needs 3 and has 2/,
    review({ users: ["U0MEERA"], groups: ["@finance"], quorum: 3 }),
  ],
  [/failure: Review default: there is no user group @finanse/, review({ groups: ["@finanse"] })],
  [
    /failure: .*plan_upgrade_required.*paid/,
    { ...review({ groups: ["@finance"] }), standIn: { freePlan: true } },
  ],
  [
    /warning: Review default has too few of its people in C0APPROVALS/,
    { prepare: ({ slack }) => Object.assign(slack.channels.get("C0APPROVALS"), { members: ["U0SAM"] }) },
  ],
  [/failure: On-call: U0GONE would be told/, top({ on_call: { channel: "C0ONCALL", users: ["U0GONE"] } })],
  [/warning: Nobody is on call/, top({ on_call: undefined })],
  [
    /failure: Owner of agent support: Slack does not find/,
    { prepare: ({ slack }) => slack.people.delete("U0OWNER") },
  ],
  [/failure: .*policy.yaml:\d+: unknown key "reviewz"/, top({ reviewz: {} })],
  [
    /failure: Webhook hook has no usable secret.*HOOK/,
    top({ webhooks: { hook: { url: "https://example.com/hook", secret_env: "HOOK" } } }),
  ],
  [
    /failure: ORDERS is not set.*call of note/,
    { policy: (policy) => Object.assign(policy.tools.note, { lookups }) },
  ],
  [
    /failure: Slack refuses the card for/,
    {
      prepare: ({ slack }) =>
        slack.faults.inject("blocks.validate", { kind: "error", error: "invalid_blocks" }),
    },
  ],
  [/failure: COUNTERSIGN_KEY is the key of agent support/, { env: { COUNTERSIGN_KEY: KEYS.support } }],
  [/failure: COUNTERSIGN_SECRET is missing or too short/, { env: { COUNTERSIGN_SECRET: "short" } }],
  [/failure: DATABASE_URL has to look like/, { env: { DATABASE_URL: "db:5432" } }],
  [/failure: Cannot keep data in/, { prepare: ({ dataDir }) => writeFileSync(dataDir, "a file") }],
  [/failure: .* was written by Postgres 9/, embedded({ "db/PG_VERSION": "9\n" })],
  [/failure: The database's secret is not set/, embedded({ "db/PG_VERSION": "9\n" })],
  [
    /warning: COUNTERSIGN_SECRET is not the secret in/,
    { ...embedded({ "db/PG_VERSION": "9\n", secret: "another" }), env: { COUNTERSIGN_SECRET: SECRET } },
  ],
])("reports %s", async (expected, setup) => {
  expect((await doctor(setup)).faults).toContainEqual(expect.stringMatching(expected));
});

it("does not fail where Slack has no blocks.validate", async () => {
  const prepare = ({ slack }) =>
    slack.faults.inject("blocks.validate", { kind: "error", error: "unknown_method" });
  expect(await doctor({ prepare })).toMatchObject({
    faults: [],
    all: expect.stringContaining("did not check"),
  });
});

describe.skipIf(!hasPostgres)("with Postgres", () => {
  const beside = (world, env) =>
    findings({
      policyPath: world.policyPath,
      dataDir: world.dir,
      env: { ...world.env, COUNTERSIGN_URL: world.url, COUNTERSIGN_KEY: KEYS.omar, ...env },
    });

  it("leaves an empty database empty", async () => {
    const url = await freshDatabase();
    const { faults, all } = await doctor({ env: { DATABASE_URL: url, COUNTERSIGN_SECRET: SECRET } });
    expect([faults, all]).toEqual([[], expect.stringContaining("will apply the missing migrations")]);
    expect(await withSql(url, (sql) => sql`select from pg_tables where schemaname = 'public'`)).toHaveLength(
      0,
    );
  });

  it("tries the secret without resealing, and refuses a newer database", async () => {
    const world = await setUp();
    const another = { COUNTERSIGN_SECRET: `another ${SECRET}` };
    expect((await beside(world, { ...another, COUNTERSIGN_SECRET_PREVIOUS: SECRET })).faults).toEqual([]);
    expect((await beside(world, another)).faults).toEqual([expect.stringContaining("secret does not open")]);
    expect((await beside(world)).faults).toEqual([]);
    await withSql(
      world.env.DATABASE_URL,
      (sql) => sql`insert into countersign_migrations (hash) values ('next')`,
    );
    expect((await beside(world)).faults).toEqual([expect.stringContaining("newer Countersign")]);
  });

  it("reports a file that the service has not read, and replicas that disagree", async () => {
    const world = await setUp({ replicas: 2 });
    const faults = (env) => async () => (await beside(world, env)).faults;
    writeFileSync(world.policyPath, stringify(shopPolicy(review({ quorum: 2 }).policy)));
    await expect
      .poll(faults())
      .toEqual([expect.stringMatching(/^warning: The service is running the policy/)]);
    await world.replicas[0].reload();
    for (const env of [{}, { DATABASE_URL: "" }])
      await expect.poll(faults(env)).toEqual([expect.stringMatching(/^failure: Replicas disagree.*SIGHUP/)]);
  });
});
