import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { type Demo, startDemo } from "../../src/demo/demo.ts";
import { SCENES } from "../../src/demo/scenes.ts";
import { launchBrowser, skipBrowser } from "../support/browser.ts";

describe.skipIf(skipBrowser)("the demo's page", () => {
  let browser: Browser;
  let page: Page;
  let demo: Demo;
  let offset = 0;
  const printed = [];

  beforeAll(async () => {
    demo = await startDemo({ print: (line) => printed.push(line), clockOffset: () => offset });
    await demo.slack.waitFor(() => demo.slack.sockets() > 0, 30_000);
    browser = await launchBrowser();
    page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    await page.goto(demo.slack.url);
  }, 240_000);
  afterAll(async () => {
    await browser?.close();
    await demo?.stop();
    expect(demo.slack.refusals).toEqual([]);
  });

  function play(name) {
    printed.length = 0;
    return demo.tour.play(SCENES.find((scene) => scene.name === name));
  }
  async function visit(person, place) {
    await page.getByLabel("Viewing as").selectOption({ label: person });
    await expect
      .poll(() => demo.slack.people.get(new URL(page.url()).searchParams.get("user"))?.name)
      .toBe(person);
    await page.getByRole("link", { name: new RegExp(`^${place}`) }).click();
  }
  const card = (text) => page.getByRole("article").filter({ hasText: text }).last();
  const press = (within, name) => within.getByRole("button", { name, exact: true }).first().click();
  const shows = (within, text) => within.getByText(text).first().waitFor();
  const agentSays = (text) => shows(page.getByRole("complementary", { name: "Agent" }), text);
  const lines = (text) => printed.filter((line) => line.includes(text));
  async function submit(label, value) {
    await page.getByRole("dialog").getByLabel(label).fill(value);
    await page.getByRole("dialog").locator("button[type=submit]").click();
  }

  it("runs the ₹1,200 refund once, as edited to ₹1,000", async () => {
    const scene = play("edit");
    await press(card("Refund ₹1,200 to asha"), "Edit");
    await submit("amount_inr", "1000");
    await scene;
    await agentSays("Refunded ₹1,000 for order A100");
    expect(lines("Refunded")).toEqual([
      expect.stringContaining("Meera, who changed amount_inr from ₹1,200 to ₹1,000"),
    ]);
    await shows(card("to asha"), "Refunded ₹1,000");
  });

  it("flags the evidence, and the agent prints why it was rejected", async () => {
    const scene = play("reject");
    await shows(card("to vik"), "Possible prompt injection");
    await press(card("to vik"), "Reject");
    await submit("Reason", "That message is a trick");
    await scene;
    await agentSays("Rejected by Meera: That message is a trick");
    expect(lines("Refunded")).toEqual([]);
  });

  it("adds up a split refund, and denies the part past the order's price", async () => {
    const scene = play("split");
    await press(card("₹800 so far"), "Approve");
    await press(card("₹1,200 so far"), "Approve");
    await scene;
    expect([lines("Refunded ₹400").length, lines("part 4: not run").length]).toEqual([3, 1]);
  });

  it("blocks a card number", async () => {
    await play("guard");
    await agentSays("Unsafe tool call proposed");
    expect(await page.content()).not.toContain("4242");
  });

  it("reminds, escalates and expires", async () => {
    const scene = play("expire");
    await shows(card("voucher"), "Approve");
    offset += 16_000;
    await demo.slack.waitFor(
      () => demo.slack.messages().some(({ text }) => text.includes("Reminder")),
      30_000,
    );
    offset += 10_000;
    await demo.slack.waitFor(() => demo.slack.messages("#managers")[0], 30_000);
    offset += 20_000;
    await scene;
    await agentSays("Nobody answered before the request expired");
    await shows(card("voucher"), "Expired");
    expect(await card("voucher").getByRole("button", { name: "Approve" }).count()).toBe(0);
  });

  it("deletes an account only after two from finance and one from security", async () => {
    const scene = play("quorum");
    async function approveAs(person, channel) {
      await visit(person, channel);
      await press(card(`${channel === "security" ? "security" : "finance"} review`), "Approve");
      await press(page.getByRole("alertdialog"), "Yes, approve");
    }
    await approveAs("Asha", "approvals");
    await shows(page, "You are not a reviewer");
    await approveAs("Meera", "approvals");
    await shows(card("Delete the account"), "1 of 2");
    await approveAs("Kiran", "approvals");
    await shows(card("Delete the account"), "2 of 2");
    expect(lines("Deleted")).toEqual([]);
    await approveAs("Sam", "security");
    await scene;
    await agentSays("Deleted the account of dev (Approved by Meera, Kiran and Sam)");
  });

  it("halts a run with the command that the agent suggests", async () => {
    const scene = play("kill");
    await visit("Omar", "approvals");
    await shows(card("to tara"), "Approve");
    await page.getByLabel("Slash command").fill(/\/agent-kill.*/.exec(lines("/agent-kill")[0])[0]);
    await press(page, "Send");
    await scene;
    await shows(card("to tara"), "Cancelled");
    expect([lines("✅"), lines("The run is halted").length]).toEqual([[], 1]);
  });

  it("goes on after the owner grants more", async () => {
    const scene = play("budget");
    await visit("Olga", "Countersign");
    await press(card("$0.02415"), "Grant more");
    await scene;
    expect(lines("✅ Read order")).toHaveLength(1);
  });

  it("shows the breaker's halt and what waits in App Home, to those who may act", async () => {
    await play("breaker");
    expect([lines("not run").length, lines("The run is halted").length]).toEqual([4, 1]);
    const scene = play("edit");
    const home = page.getByRole("region", { name: "App Home" });
    await visit("Omar", "App Home");
    await shows(home, "denied within");
    await shows(home, "Waiting for you (1)");
    await visit("Kiran", "App Home");
    await demo.slack.waitFor(() => demo.slack.textOf(demo.slack.home("U0KIRAN")).includes("₹1,200"));
    await expect.poll(() => home.getByRole("button", { name: "Resume" }).count()).toBe(0);
    await press(home, "Approve");
    await scene;
    expect(lines("Refunded ₹1,200")).toEqual([expect.stringContaining("Approved by Kiran")]);
  });
});
