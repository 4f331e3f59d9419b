import { once } from "node:events";
import { request } from "node:http";
import { WebClient } from "@slack/web-api";
import { expect, it, vi } from "vitest";
import { WebSocket } from "ws";
import { actions, button, connect, open, post, refusalOf } from "./harness.ts";

vi.setConfig({ testTimeout: 30_000 });

it.each([
  [{ kind: "rate_limit", retryAfter: 7 }, { code: "slack_webapi_rate_limited_error", retryAfter: 7 }, 0],
  [{ kind: "http" }, { code: "slack_webapi_http_error", statusCode: 500 }, 0],
  [{ kind: "error", error: "token_revoked" }, { error: "token_revoked" }, 0],
  [{ kind: "drop_answer" }, { code: "slack_webapi_request_error" }, 1],
])("injects %o once, into one method", async (fault, seen, landed) => {
  const { slack, client } = await open();
  slack.faults.inject("chat.postMessage", fault);
  await client.auth.test();
  expect(await refusalOf(post(client, slack, []))).toMatchObject(seen);
  await post(client, slack, []);
  expect(slack.messages()).toHaveLength(landed + 1);
  expect(slack.refusals).toEqual([]);
});

it("hangs a call until the faults are cleared", async () => {
  const { slack, client } = await open();
  slack.faults.inject("*", { kind: "hang", times: Infinity });
  const call = refusalOf(post(client, slack, []));
  await slack.waitFor(() => slack.traffic.length === 1);
  slack.faults.clear();
  expect((await call).code).toBe("slack_webapi_request_error");
  expect(slack.messages()).toEqual([]);
});

async function openSocket(slack) {
  const env = slack.env("socket");
  const client = new WebClient(env.SLACK_APP_TOKEN, { slackApiUrl: env.SLACK_API_URL });
  const socket = new WebSocket((await client.apps.connections.open()).url);
  const [frame] = await once(socket, "message");
  return { socket, greeting: JSON.parse(frame) };
}

it("takes ten sockets, and cuts them in an outage", async () => {
  const { slack, client } = await open();
  const card = await post(client, slack, [actions(button("Go"))]);
  for (let count = 1; count <= 10; count++) {
    expect((await openSocket(slack)).greeting).toMatchObject({ type: "hello", num_connections: count });
  }
  expect((await openSocket(slack)).greeting.reason).toBe("too_many_websockets");
  slack.faults.outage(true);
  expect((await refusalOf(client.auth.test())).statusCode).toBe(503);
  expect((await slack.click("U0SAM", card, "Go")).error).toBe("not_connected");
  slack.faults.outage(false);
  expect((await client.auth.test()).ok).toBe(true);
});

it("retries an event that is not acknowledged", async () => {
  const { slack } = await open({ ackTimeoutMs: 20 });
  const { socket } = await openSocket(slack);
  const attempts = [];
  socket.on("message", (frame) => attempts.push(JSON.parse(frame).retry_attempt));
  await slack.openHome("U0SAM");
  await slack.waitFor(() => attempts.length === 2);
  expect(attempts).toEqual([0, 1]);
});

it("drops a socket without a closing handshake", async () => {
  const { slack } = await open();
  const { socket } = await openSocket(slack);
  slack.faults.dropSockets();
  expect((await once(socket, "close"))[0]).toBe(1006);
});

it("has Bolt move to a new socket on a refresh", async () => {
  const { slack } = await open();
  const app = await connect(slack);
  app.command("/agent-kill", ({ ack }) => ack("Here"));
  const reconnected = new Promise((resolve) => app.receiver.client.once("connected", resolve));
  slack.faults.requestRefresh();
  await reconnected;
  expect((await slack.command("U0SAM", "status")).text).toBe("Here");
});

it("forges signatures that Bolt refuses", async () => {
  const { slack } = await open();
  const app = await connect(slack, "http");
  app.command("/agent-kill", ({ ack }) => ack());
  const statuses = [];
  for (const delivery of [{ badSignature: true }, { ageSeconds: 360 }, { ageSeconds: 60 }]) {
    statuses.push((await slack.command("U0SAM", "all", delivery)).status);
  }
  expect(statuses).toEqual([401, 401, 200]);
});

it("answers only to a loopback Host and its own Origin", async () => {
  const { slack } = await open();
  const statusOf = async (path, headers = {}) => {
    const [response] = await once(request(slack.url, { path, headers }).end(), "response");
    response.resume();
    return response.statusCode;
  };
  for (const path of ["/", "/page/state", "/api/auth.test"]) {
    expect(await statusOf(path, { origin: slack.url })).toBe(200);
    expect(await statusOf(path, { host: "elsewhere.example" })).toBe(403);
    expect(await statusOf(path, { origin: "http://elsewhere.example" })).toBe(403);
  }
  expect(await statusOf("/..%2froutes.ts")).toBe(404);
  expect(() => slack.deliverTo("https://elsewhere.example")).toThrow("loopback only");
});
