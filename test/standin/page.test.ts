import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { launchBrowser, skipBrowser } from "../support/browser.ts";
import { actions, button, connect, input, modal, open, option, plain, post, section } from "./harness.ts";
import { MARKUP, sampleCard } from "./sample-card.ts";

vi.setConfig({ testTimeout: 60_000, hookTimeout: 60_000 });

const form = [
  input(
    "Amount",
    { type: "number_input", is_decimal_allowed: true, initial_value: "1200", min_value: "1" },
    { hint: plain("In rupees") },
  ),
  input("Speed", { type: "static_select", options: [option("Slow"), option("Fast")] }),
  input("Notify", { type: "checkboxes", options: [option("Email"), option("Text")] }, { optional: true }),
  input("Note", { type: "plain_text_input", multiline: true }, { optional: true }),
];

describe.skipIf(skipBrowser)("the page", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  async function setUp(viewport = { width: 1280, height: 800 }) {
    const { slack, client } = await open();
    const app = await connect(slack);
    const card = await post(client, slack, sampleCard);
    const page = await browser.newPage({ viewport, timezoneId: "Asia/Kolkata" });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(slack.url);
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const see = (text) => page.getByText(text).first().waitFor();
    return { slack, client, app, card, page, press, see };
  }

  it("draws a card, keeps text as text and shows dates in the reader's zone", async () => {
    const { slack, client, page, see } = await setUp();
    await post(client, slack, [section("<javascript:alert(1)|trap>")]);
    slack.log(MARKUP);
    await see("not Slack");
    await see("trap");
    await see("Expires Nov 15, 2023 at 3:43 AM");
    await page.getByRole("complementary", { name: "Agent" }).getByText(MARKUP).waitFor();
    expect(await page.locator("pre").textContent()).toBe(MARKUP);
    expect(await page.getByRole("article").getByRole("link").allTextContents()).toEqual(["Policy"]);
  });

  it("clicks as the chosen person, only after the confirm dialog, and keeps a notice private", async () => {
    const { app, page, press, see } = await setUp();
    const clicks = [];
    app.action("approve", async ({ ack, body, respond }) => {
      clicks.push(body.user.id);
      await ack();
      await respond({ text: "You are not a reviewer", replace_original: false });
    });
    await page.getByLabel("Viewing as").selectOption({ label: "Asha" });
    await press("Approve");
    await press("Back");
    await press("Approve");
    await press("Pay");
    await see("Only visible to you");
    expect(clicks).toEqual(["U0ASHA"]);
    await page.getByLabel("Viewing as").selectOption({ label: "Kiran" });
    await page.getByText("You are not a reviewer").waitFor({ state: "detached" });
  });

  it("keeps what is typed through live updates, and shows a form's errors", async () => {
    const { slack, client, app, page, press, see } = await setUp();
    const submitted = [];
    app.action("edit", async ({ ack, body }) => {
      await client.views.open({ trigger_id: body.trigger_id, view: modal(form) });
      await ack();
    });
    app.view("form", ({ ack, view }) =>
      ack(
        submitted.push(view.state.values) === 1
          ? { response_action: "errors", errors: { amount: "Too much" } }
          : undefined,
      ),
    );
    await page.getByLabel("Slash command").fill("/agent-kill ru");
    await press("Edit");
    const dialog = page.getByRole("dialog", { name: "Edit" });
    await dialog.getByLabel("Amount").fill("10");
    await client.views.update({
      view_id: slack.modal("U0MEERA").id,
      view: modal([section("Order A100"), ...form]),
    });
    await dialog.getByText("Order A100").waitFor();
    await page.keyboard.type("00");
    await press("Save");
    await see("Please complete this required field.");
    await dialog.getByLabel("Speed").selectOption("Fast");
    await dialog.getByLabel("Text").check();
    await press("Save");
    await see("Too much");
    await press("Save");
    await dialog.waitFor({ state: "hidden" });
    expect(submitted[1]).toMatchObject({
      amount: { value: { value: "1000" } },
      speed: { value: { selected_option: { value: "fast" } } },
      notify: { value: { selected_options: [{ value: "text" }] } },
    });
    expect(await page.getByLabel("Slash command").inputValue()).toBe("/agent-kill ru");

    await press("Edit");
    await dialog.waitFor();
    await page.keyboard.press("Escape");
    await slack.waitFor(() => !slack.modal("U0MEERA"));
  });

  it("has threads, unread marks, DMs, App Home and commands", async () => {
    const { slack, client, app, card, page, press, see } = await setUp();
    const menu = { type: "overflow", action_id: "menu", options: [option("Halt")] };
    app.command("/agent-kill", ({ ack, command }) => ack(`Halted ${command.text}`));
    app.action("menu", ({ ack, action }) =>
      ack().then(() => slack.log(`Chose ${action.selected_option.value}`)),
    );
    app.event("app_home_opened", async ({ event }) => {
      const blocks = [{ ...section("Nothing waits for you"), accessory: menu }, actions(button("Refresh"))];
      await client.views.publish({ user_id: event.user, view: { type: "home", blocks } });
    });
    await post(client, slack, undefined, { text: "A reminder", thread_ts: card.ts });
    await post(client, slack, undefined, { text: "Just for you", channel: "U0MEERA" });
    await page.getByLabel("Slash command").fill("/agent-kill run 7");
    await press("Send");
    await see("Halted run 7");
    await press("1 reply");
    await page.getByRole("region", { name: "Thread" }).getByText("A reminder").waitFor();
    await page.getByRole("link", { name: "Countersign, 1 unread" }).click();
    await see("Just for you");
    await page.getByRole("link", { name: "App Home" }).click();
    await page.getByRole("region", { name: "App Home" }).getByLabel("More options").selectOption("Halt");
    await see("Chose halt");

    const { permalink } = await client.chat.getPermalink({ channel: card.channel, message_ts: card.ts });
    await page.goto(permalink);
    await see("A reminder");
    await page.getByLabel("Slash command").fill("/agent-kil");
    await press("Send");
    await see("/agent-kil is not a valid command");
  });

  describe("a button that is redrawn under the pointer", () => {
    const approve = (value) => actions(button("Approve", { value }));

    async function atHome() {
      const { client, app, page, see } = await setUp();
      const publish = (...blocks) =>
        client.views.publish({ user_id: "U0MEERA", view: { type: "home", blocks } });
      const clicks = [];
      app.action("approve", ({ ack, action }) => ack().then(() => clicks.push(action.value)));
      await publish(approve("first"));
      await page.getByRole("link", { name: "App Home" }).click();
      const home = page.getByRole("region", { name: "App Home" });
      await home.getByRole("button", { name: "Approve" }).hover();
      /** Publishes twice between the two halves of a click, and lets the page hear of it. */
      async function clickAcross(...blocks) {
        await page.mouse.down();
        for (const text of ["Rumour", "News"]) {
          const heard = page.waitForResponse(async (answer) =>
            (await answer.text().catch(() => "")).includes(text),
          );
          await publish(section(text), ...blocks);
          await heard;
        }
        await page.evaluate(
          () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
        );
        await page.mouse.up();
        await see("News");
      }
      return { page, see, clicks, publish, clickAcross };
    }

    it("still counts, though it has moved", async () => {
      const { clicks, clickAcross } = await atHome();
      await clickAcross(approve("other"), approve("first"));
      await expect.poll(() => clicks).toEqual(["first"]);
    });

    it("counts when the page has yet to hear that the view was published again", async () => {
      const { page, clicks, publish } = await atHome();
      await page.route("**/page/state*", () => {});
      await publish(section("News"), approve("first"));
      await page.mouse.down();
      await page.mouse.up();
      await expect.poll(() => clicks).toEqual(["first"]);
    });

    it("is never taken for the one that replaced it", async () => {
      const { see, clicks, clickAcross } = await atHome();
      await clickAcross(approve("other"));
      await see("That has changed since it was drawn");
      expect(clicks).toEqual([]);
    });
  });

  it("fits a phone", async () => {
    const { page, see } = await setUp({ width: 375, height: 740 });
    await see("Refund ₹1,200");
    const overflow = await page.evaluate(() =>
      ["html", "#timeline"].map((selector) => {
        const { scrollWidth, clientWidth } = document.querySelector(selector);
        return scrollWidth - clientWidth;
      }),
    );
    expect(overflow).toEqual([0, 0]);
  });
});
