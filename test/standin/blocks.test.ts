import { describe, expect, it } from "vitest";
import { validateBlocks, validateManifest, validateView } from "../../src/standin/index.ts";
import {
  actions,
  button,
  input,
  modal,
  mrkdwn,
  open,
  option,
  plain,
  post,
  refusalOf,
  richText,
  section,
} from "./harness.ts";
import { sampleCard } from "./sample-card.ts";

// Two UTF-16 units each, so a limit counted in units would fail.
const text = (length) => "😀".repeat(Math.min(length, 10)) + "x".repeat(Math.max(length - 10, 0));
const many = (count, make) => Array.from({ length: count }, (_, index) => make(`n${index}`));
const inMessage = (block) => validateBlocks([block]);
const inModal = (element) => validateView(modal([input("A", element)]));
const confirm = (part) => ({
  title: plain("a"),
  text: plain("a"),
  confirm: plain("a"),
  deny: plain("a"),
  ...part,
});
const withButton = (extra) => inMessage(actions(button("A", extra)));
const number = (extra) => ({ type: "number_input", is_decimal_allowed: false, ...extra });

describe("limits", () => {
  it.each([
    ["blocks in a message", 50, (n) => validateBlocks(many(n, section))],
    ["blocks in a view", 100, (n) => validateView({ type: "home", blocks: many(n, section) })],
    ["section text", 3000, (n) => inMessage(section(text(n)))],
    [
      "fields",
      10,
      (n) => inMessage({ type: "section", fields: many(n, mrkdwn).map(({ text }) => plain(text)) }),
    ],
    ["field text", 2000, (n) => inMessage({ type: "section", fields: [plain(text(n))] })],
    ["header", 150, (n) => inMessage({ type: "header", text: plain(text(n)) })],
    ["context elements", 10, (n) => inMessage({ type: "context", elements: many(n, plain) })],
    ["actions", 25, (n) => inMessage(actions(...many(n, button)))],
    ["block_id", 255, (n) => inMessage({ type: "divider", block_id: text(n) })],
    ["action_id", 255, (n) => withButton({ action_id: text(n) })],
    ["button text", 75, (n) => withButton({ text: plain(text(n)) })],
    ["button value", 2000, (n) => withButton({ value: text(n) })],
    ["confirm title", 100, (n) => withButton({ confirm: confirm({ title: plain(text(n)) }) })],
    ["confirm text", 300, (n) => withButton({ confirm: confirm({ text: plain(text(n)) }) })],
    ["confirm deny", 30, (n) => withButton({ confirm: confirm({ deny: plain(text(n)) }) })],
    ["option text", 75, (n) => inModal({ type: "static_select", options: [option(text(n))] })],
    ["select options", 100, (n) => inModal({ type: "static_select", options: many(n, option) })],
    ["checkboxes", 10, (n) => inModal({ type: "checkboxes", options: many(n, option) })],
    ["overflow options", 5, (n) => inMessage(actions({ type: "overflow", options: many(n, option) }))],
    ["initial_value", 3000, (n) => inModal({ type: "plain_text_input", initial_value: text(n) })],
    ["max_length", 3000, (n) => inModal({ type: "plain_text_input", max_length: n })],
    ["modal title", 24, (n) => validateView(modal([], { title: plain(text(n)) }))],
    ["private_metadata", 3000, (n) => validateView(modal([], { private_metadata: text(n) }))],
  ])("%s: %i", (_name, limit, validate) => {
    expect(validate(limit)).toEqual([]);
    expect(validate(limit + 1)).toHaveLength(1);
  });

  it.each([
    ["more than 0 characters", inMessage(section(""))],
    ["more than 0 characters", inMessage(richText({ type: "text", text: "" }))],
    ["at least 1 items", inMessage(actions())],
    ["either `text` or `fields`", inMessage({ type: "section" })],
    ["additional property: disabled", withButton({ disabled: true })],
    ["valid enum value", withButton({ style: "default" })],
    ["missing required field: deny", withButton({ confirm: confirm({ deny: undefined }) })],
    ["unsupported type: markdown", inMessage({ type: "markdown", text: "a" })],
    ["already exists", inMessage(actions(button("A"), button("A")))],
    ["already exists", validateBlocks(many(2, () => ({ type: "divider", block_id: "a" })))],
    ["already exists", inModal({ type: "radio_buttons", options: [option("A"), option("a")] })],
    [
      "exactly match",
      inModal({ type: "static_select", options: [option("A")], initial_option: option("a") }),
    ],
    ["only allowed in a modal", inMessage(input("A", number({})))],
    ["must provide a string", inModal(number({ min_value: 1 }))],
    ["min_value exceeds", inModal(number({ min_value: "2", max_value: "1" }))],
    ["must define `submit`", validateView(modal([input("A", number({}))], { submit: undefined }))],
    ["focus_on_load", validateView(modal(many(2, (name) => input(name, number({ focus_on_load: true })))))],
    ["additional property: submit", validateView({ type: "home", blocks: [], submit: plain("a") })],
    ["msg_blocks_too_long", validateBlocks(many(4, () => section(text(3000))))],
    ["view_too_large", validateView(modal(many(90, () => section(text(3000)))))],
  ])("refuses with: %s", (reason, problems) => {
    expect(problems).toEqual([expect.stringContaining(reason)]);
  });
});

it("refuses in Slack's shapes and lists each refusal", async () => {
  const { slack, client } = await open();
  const line = "no more than 25 items allowed [json-pointer:/blocks/1/elements]";
  const crowded = [section("a"), actions(...many(26, button))];
  expect(await refusalOf(post(client, slack, crowded))).toMatchObject({
    error: "invalid_blocks",
    errors: [line],
    response_metadata: { messages: [`[ERROR] ${line}`] },
  });
  const view = modal([input("A", { type: "static_select", options: [option(text(76))] })]);
  expect((await refusalOf(client.views.open({ trigger_id: "t", view }))).response_metadata.messages).toEqual([
    "[ERROR] must be less than 76 characters [json-pointer:/view/blocks/0/element/options/0/text/text]",
  ]);
  expect(await refusalOf(client.apiCall("blocks.validate", { blocks: crowded }))).toMatchObject({
    error: "invalid_blocks",
    errors: [{ pointer: "/blocks/1/elements" }],
  });

  const { channel, ts } = await post(client, slack, sampleCard);
  await refusalOf(client.chat.update({ channel, ts, text: "a", blocks: [section("a")] }));
  await refusalOf(client.chat.update({ channel, ts, text: "&".repeat(801), blocks: sampleCard }));
  await refusalOf(post(client, slack, "{"));
  await refusalOf(post(client, slack, [], { text: "" }));
  await refusalOf(post(client, slack, [], { metadata: { event_type: "a" } }));
  expect(slack.refusals.map(({ error }) => error)).toEqual([
    "invalid_blocks",
    "invalid_arguments",
    "block_mismatch",
    "msg_too_long",
    "invalid_blocks_format",
    "no_text",
    "invalid_metadata_schema",
  ]);
  expect(slack.messages()).toMatchObject([{ ts, edits: 0 }]);
});

describe("manifests", () => {
  const manifest = (socket, url?, bot = ["commands"]) => ({
    display_information: { name: "Countersign" },
    features: {
      bot_user: { display_name: "Countersign" },
      slash_commands: [{ command: "/agent-kill", description: "Halt", url }],
    },
    oauth_config: { scopes: { bot } },
    settings: { socket_mode_enabled: socket, interactivity: { is_enabled: true, request_url: url } },
  });

  it("takes both variants", () => {
    expect(validateManifest(manifest(true))).toEqual([]);
    expect(validateManifest(manifest(false, "https://acme.example/slack/events"))).toEqual([]);
  });

  it.each([
    ["a URL is required", manifest(false)],
    ["must be an https URL", manifest(false, "http://acme.example")],
    ["takes no URL", manifest(true, "https://acme.example")],
    ["need the commands scope", manifest(true, undefined, ["chat:write"])],
    ["additional property: extra", { ...manifest(true), extra: 1 }],
    ["less than 36 characters", { display_information: { name: text(36) } }],
  ])("refuses with: %s", (reason, value) => {
    expect(validateManifest(value)[0]).toContain(reason);
  });
});
