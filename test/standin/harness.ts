import { App, LogLevel, SocketModeReceiver } from "@slack/bolt";
import { WebClient } from "@slack/web-api";
import { onTestFinished } from "vitest";
import { type StandInOptions, startStandIn } from "../../src/standin/index.ts";

const silent = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  getLevel: () => LogLevel.ERROR,
  setName() {},
};

/** A stand-in and a real WebClient. Its deadlines are long, so that a loaded machine does not miss them. */
export async function open(options: StandInOptions = {}) {
  const slack = await startStandIn({ ackTimeoutMs: 20_000, triggerTtlMs: 20_000, ...options });
  onTestFinished(() => slack.close());
  const env = slack.env("socket");
  const client = new WebClient(env.SLACK_BOT_TOKEN, {
    slackApiUrl: env.SLACK_API_URL,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logger: silent,
  });
  return { slack, client };
}

/** Starts real Bolt against the stand-in. */
export async function connect(slack, transport = "socket") {
  const env = slack.env(transport);
  const slackApiUrl = env.SLACK_API_URL;
  const receiver =
    transport === "socket"
      ? new SocketModeReceiver({
          appToken: env.SLACK_APP_TOKEN,
          logger: silent,
          installerOptions: { clientOptions: { slackApiUrl } },
        })
      : undefined;
  const app = new App({
    token: env.SLACK_BOT_TOKEN,
    signingSecret: env.SLACK_SIGNING_SECRET,
    receiver,
    clientOptions: { slackApiUrl, retryConfig: { retries: 0 } },
    deferInitialization: true,
    logger: silent,
  });
  await app.init();
  const server = await app.start({ port: 0, host: "127.0.0.1" });
  const url = receiver ? "" : `http://127.0.0.1:${server.address().port}`;
  if (url) slack.deliverTo(url);
  onTestFinished(async () => {
    const stopped = app.stop();
    if (url) server.closeAllConnections();
    await stopped;
  });
  return Object.assign(app, { url });
}

/** The body of the `ok: false` answer that a call gets. */
export const refusalOf = (call) =>
  call.then(
    () => ({ error: "accepted" }),
    (error) => error.data ?? error,
  );

export const plain = (text) => ({ type: "plain_text", text });
export const mrkdwn = (text, verbatim = true) => ({ type: "mrkdwn", text, verbatim });
export const section = (text) => ({ type: "section", text: mrkdwn(text) });
export const option = (label) => ({ text: plain(label), value: label.toLowerCase() });
export const actions = (...elements) => ({ type: "actions", elements });
export const button = (label, extra = {}) => ({
  type: "button",
  text: plain(label),
  action_id: label.toLowerCase(),
  ...extra,
});
export const richText = (...elements) => ({
  type: "rich_text",
  elements: [{ type: "rich_text_section", elements }],
});
export const input = (label, element, extra = {}) => ({
  type: "input",
  block_id: label.toLowerCase(),
  label: plain(label),
  element: { action_id: "value", ...element },
  ...extra,
});
export const modal = (blocks, extra = {}) => ({
  type: "modal",
  callback_id: "form",
  title: plain("Edit"),
  submit: plain("Save"),
  blocks,
  ...extra,
});

export async function post(client, slack, blocks, extra = {}) {
  await client.chat.postMessage({ channel: "C0APPROVALS", text: "A card", blocks, ...extra });
  return slack.messages().at(-1);
}
