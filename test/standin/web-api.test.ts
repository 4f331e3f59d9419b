import { WebClient } from "@slack/web-api";
import { expect, it } from "vitest";
import { open, post, refusalOf, section } from "./harness.ts";

it("answers each method's own errors", async () => {
  const { slack, client } = await open();
  slack.channels.set("C0SECRET", { id: "C0SECRET", name: "secret", private: true, botIsMember: false });
  const dm = await client.chat.postMessage({ channel: "U0MEERA", text: "Hi" });
  const cases = [
    ["chat.postMessage", { channel: "C0NOWHERE" }, "channel_not_found"],
    ["chat.postMessage", { channel: "C0SECRET" }, "channel_not_found"],
    ["chat.postMessage", { channel: "C0PRIVATE" }, "not_in_channel"],
    ["chat.postMessage", { channel: "#archived" }, "is_archived"],
    ["chat.update", { channel: "U0MEERA", ts: dm.ts }, "channel_not_found"],
    ["chat.update", { channel: "C0AUDIT", ts: dm.ts }, "message_not_found"],
    ["chat.update", { channel: dm.channel, ts: dm.ts }, "accepted"],
    ["chat.postEphemeral", { channel: "C0AUDIT", user: "U0EXTERN" }, "user_not_in_channel"],
    ["chat.postEphemeral", { channel: "C0SHARED", user: "U0EXTERN" }, "accepted"],
    ["conversations.history", { channel: "C0PRIVATE" }, "not_in_channel"],
    ["conversations.open", { users: "U0GONE" }, "user_disabled"],
    ["conversations.list", { cursor: "nonsense" }, "invalid_cursor"],
    ["users.info", { user: "U0NOBODY" }, "user_not_found"],
    ["users.lookupByEmail", { email: "nobody@acme.com" }, "users_not_found"],
    ["usergroups.users.list", { usergroup: "S0NONE" }, "no_such_subteam"],
    ["apps.connections.open", {}, "invalid_auth"],
    ["constructor", {}, "unknown_method"],
  ];
  for (const [method, args, error] of cases) {
    const answer = await refusalOf(client.apiCall(method, { text: "a", ...args }));
    expect([method, answer.error]).toEqual([method, error]);
  }
  expect(slack.messages("U0MEERA")).toMatchObject([{ channel: "D0MEERA", text: "a", edits: 1 }]);
  const stranger = new WebClient("wrong", { slackApiUrl: client.slackApiUrl });
  expect((await refusalOf(stranger.auth.test())).error).toBe("invalid_auth");
});

it("describes the workspace as it is now", async () => {
  const { slack, client } = await open();
  const info = async (user) => (await client.users.info({ user })).user;
  expect(await info("U0GUEST")).toMatchObject({ is_restricted: true, team_id: "T0ACME" });
  expect(await info("U0GONE")).toMatchObject({ deleted: true });
  expect(await info("U0EXTERN")).toMatchObject({ team_id: "T0PARTNER", is_stranger: false });
  expect((await client.users.lookupByEmail({ email: "olga@acme.com" })).user.id).toBe("U0OWNER");
  expect((await client.conversations.info({ channel: "C0SHARED" })).channel.is_ext_shared).toBe(true);

  slack.groups.get("S0FINANCE").members.pop();
  expect((await client.usergroups.list({ include_users: true })).usergroups[0].users).toEqual(["U0MEERA"]);
  expect((await open()).slack.groups.get("S0FINANCE").members).toHaveLength(2);
  slack.settings.enterpriseId = "E0ACME";
  expect((await info("U0SAM")).enterprise_user.enterprise_id).toBe((await client.auth.test()).enterprise_id);
  slack.settings.freePlan = true;
  expect((await refusalOf(client.usergroups.list())).error).toBe("plan_upgrade_required");
});

it("enforces and reports scopes", async () => {
  const { client } = await open({ scopes: ["users:read"] });
  expect((await client.auth.test()).response_metadata.scopes).toEqual(["users:read"]);
  expect((await client.users.info({ user: "U0SAM" })).user.profile.email).toBeUndefined();
  expect(await refusalOf(client.conversations.info({ channel: "C0AUDIT" }))).toMatchObject({
    error: "missing_scope",
    needed: "channels:read",
    provided: "users:read",
  });
});

it("pages history newest first, without replies, and keeps metadata across an update", async () => {
  const { slack, client } = await open({ pageSize: 2, now: () => 1_700_000_000_000 });
  const metadata = { event_type: "card", event_payload: { id: "1" } };
  const first = await post(client, slack, [section("a")], { metadata });
  const { channel, ts } = first;
  await client.chat.update({ channel, ts, text: "0" });
  for (const text of "1234") await post(client, slack, [], { text });
  await post(client, slack, [], { text: "reply", thread_ts: ts });

  const pages = [];
  for await (const page of client.paginate("conversations.history", { channel })) {
    pages.push(page.messages.map(({ text, metadata }) => metadata ?? text).join(""));
    await post(client, slack, [], { text: "later" });
  }
  expect(pages).toEqual(["43", "21", "0"]);
  const found = await client.conversations.history({
    channel,
    latest: ts,
    inclusive: true,
    include_all_metadata: true,
  });
  expect(found.messages).toMatchObject([{ ts: "1700000000.000000", metadata }]);
  expect(slack.thread(first).map(slack.textOf)).toEqual(["reply"]);
});

it("splits a long text", async () => {
  const { slack, client } = await open();
  await post(client, slack, [], { text: "x".repeat(4001) });
  expect(slack.messages().map(({ text }) => text.length)).toEqual([4000, 1]);
});

it("limits rates by method, and posts by channel", async () => {
  let now = 1_700_000_000_000;
  const { slack, client } = await open({ rateLimits: true, now: () => now });
  for (let call = 0; call < 20; call++) await client.usergroups.list();
  now += 15_000;
  expect(await refusalOf(client.usergroups.list())).toMatchObject({ retryAfter: 45 });
  for (let call = 0; call < 3; call++) await post(client, slack, []);
  expect(await refusalOf(post(client, slack, []))).toMatchObject({ retryAfter: 3 });
  await post(client, slack, [], { channel: "C0AUDIT" });
  now += 45_000;
  expect((await client.usergroups.list()).ok).toBe(true);
  expect(slack.refusals).toEqual([]);
});
