import { describe, expect, it, vi } from "vitest";
import {
  actions,
  button,
  connect,
  input,
  modal,
  open,
  option,
  plain,
  post,
  refusalOf,
  section,
} from "./harness.ts";

vi.setConfig({ testTimeout: 30_000 });

const amount = (initial_value = "1200") =>
  input("Amount", { type: "number_input", is_decimal_allowed: false, initial_value, max_value: "5000" });

describe.each(["socket", "http"])("real Bolt over %s", (transport) => {
  async function setUp(options = {}) {
    const { slack, client } = await open(options);
    const app = await connect(slack, transport);
    const card = await post(client, slack, [actions(button("Approve", { value: "1" }), button("Edit"))]);
    const seen = [];
    app.action("approve", async ({ ack, body }) => {
      seen.push(body);
      await ack();
    });
    async function openForm(view) {
      await slack.click("U0MEERA", card, "Approve");
      return client.views.open({ trigger_id: seen.at(-1).trigger_id, view });
    }
    return { slack, client, app, card, seen, openForm };
  }

  it("delivers a click on a stale card as it was drawn", async () => {
    const { slack, client, card, seen } = await setUp();
    await client.chat.update({ channel: card.channel, ts: card.ts, text: "Done", blocks: [section("Done")] });
    expect(await slack.click("U0EXTERN", card, "Approve")).toMatchObject({ ok: true, body: {} });
    expect(seen[0]).toMatchObject({
      team: { id: "T0ACME" },
      user: { id: "U0EXTERN", team_id: "T0PARTNER" },
      container: { type: "message", message_ts: card.ts, is_ephemeral: false },
      actions: [{ type: "button", action_id: "approve", value: "1" }],
    });
    await expect(slack.click("U0MEERA", slack.latest(card), "Approve")).rejects.toThrow("There are: none");
  });

  it("overwrites the card through response_url unless told not to", async () => {
    const { slack, app, card } = await setUp();
    app.action("edit", async ({ ack, respond, body }) => {
      const replace_original = body.user.id === "U0ASHA" ? false : undefined;
      await respond({ text: "Not yours", response_type: "ephemeral", replace_original });
      await ack();
    });
    await slack.click("U0ASHA", card, "Edit");
    expect(slack.ephemerals("U0ASHA").map(slack.textOf)).toEqual(["Not yours"]);
    expect(slack.buttonsOf(slack.latest(card))).toEqual(["Approve", "Edit"]);
    await slack.click("U0SAM", card, "Edit");
    expect(slack.textOf(slack.latest(card))).toBe("Not yours");
  });

  it("checks a form as the client would, then shows the app's errors, then closes it", async () => {
    const { slack, app, openForm } = await setUp();
    const submitted = [];
    app.view("form", async ({ ack, view }) => {
      submitted.push(view.state.values);
      const tooMuch = view.state.values.amount.value.value === "1300";
      await ack(tooMuch ? { response_action: "errors", errors: { amount: "Over the order" } } : undefined);
    });
    const tags = input(
      "Tags",
      { type: "checkboxes", options: [option("A"), option("B")] },
      { optional: true },
    );
    const note = input("Note", { type: "plain_text_input" }, { optional: true });
    await openForm(modal([amount(), tags, note]));

    for (const Amount of [null, 5001, "1,200", 1.5]) {
      const ack = await slack.submit("U0MEERA", { Amount });
      expect([ack.error, Object.keys(ack.errors)]).toEqual(["invalid_input", ["Amount"]]);
    }
    expect(submitted).toEqual([]);
    expect((await slack.submit("U0MEERA", { Amount: 1300, Tags: ["B"] })).errors).toEqual({
      Amount: "Over the order",
    });
    await slack.submit("U0MEERA", { Amount: 1000 });
    expect(submitted[1]).toEqual({
      amount: { value: { type: "number_input", value: "1000" } },
      tags: { value: { type: "checkboxes", selected_options: [option("B")] } },
      note: { value: { type: "plain_text_input", value: null } },
    });
    expect(slack.modal("U0MEERA")).toBeUndefined();
  });

  it("refuses an ack that Slack could not use, and keeps a stack of three", async () => {
    const { slack, app, openForm } = await setUp();
    let answer = {};
    app.view("form", ({ ack }) => ack(answer));
    await openForm(modal([amount()]));
    const outcomes = [];
    for (answer of [
      { response_action: "errors", errors: { nowhere: "x" } },
      { response_action: "update", view: modal([], { title: plain("x".repeat(25)) }) },
      ...Array(3).fill({ response_action: "push", view: modal([]) }),
      { response_action: "clear" },
    ]) {
      outcomes.push((await slack.submit("U0MEERA")).ok);
    }
    expect(outcomes).toEqual([false, false, true, true, false, true]);
    expect(slack.refusals.map(({ error }) => error)).toEqual([
      "invalid_arguments",
      "invalid_arguments",
      "push_limit_reached",
    ]);
    expect(slack.modal("U0MEERA")).toBeUndefined();
  });

  it("keeps an input's content across an update, checks the hash and reports a close", async () => {
    const { slack, client, app, openForm } = await setUp();
    const closed = vi.fn(({ ack }) => ack());
    app.view({ callback_id: "form", type: "view_closed" }, closed);
    const { view } = await openForm(modal([amount()]));
    const update = {
      view_id: view.id,
      hash: view.hash,
      view: modal([amount("7")], { notify_on_close: true }),
    };
    expect((await client.views.update(update)).view.state.values.amount.value.value).toBe("1200");
    expect((await refusalOf(client.views.update(update))).error).toBe("hash_conflict");
    await slack.closeModal("U0MEERA");
    expect(closed).toHaveBeenCalledOnce();
    expect((await refusalOf(client.views.update(update))).error).toBe("not_found");
  });

  it("limits triggers and response URLs by use and by the clock", async () => {
    let now = Date.now();
    const { slack, client, card, seen } = await setUp({ now: () => now, triggerTtlMs: undefined });
    await slack.click("U0MEERA", card, "Approve");
    await slack.click("U0MEERA", card, "Approve");
    const openWith = async (trigger_id) =>
      (await refusalOf(client.views.open({ trigger_id, view: modal([]) }))).error;
    const respond = async ({ response_url }) => {
      const body = JSON.stringify({ text: "Hi", replace_original: false });
      const headers = { "content-type": "application/json" };
      const response = await fetch(response_url, { method: "POST", headers, body });
      return `${response.status} ${(await response.json()).error ?? ""}`;
    };
    expect(await openWith(seen[0].trigger_id)).toBe("accepted");
    expect(await openWith(seen[0].trigger_id)).toBe("exchanged_trigger_id");
    expect(await openWith("made-up")).toBe("invalid_trigger_id");
    for (let use = 0; use < 5; use++) expect(await respond(seen[0])).toBe("200 ");
    expect(await respond(seen[0])).toBe("404 used_url");
    now += 3001;
    expect(await openWith(seen[1].trigger_id)).toBe("expired_trigger_id");
    now += 30 * 60_000;
    expect(await respond(seen[1])).toBe("404 expired_url");
  });

  it("runs a slash command, but not for an external", async () => {
    const { slack, app } = await setUp();
    const texts = [];
    app.command("/agent-kill", ({ ack, command }) => {
      texts.push(command.text);
      return ack(`Halted by <@${command.user_id}>`);
    });
    expect((await slack.command("U0OMAR", "/agent-kill user @asha R&D #audit")).text).toBe("Halted by @Omar");
    await slack.command("U0OMAR", "user <@U0ASHA|asha>");
    expect(texts).toEqual(["user <@U0ASHA|asha> R&amp;D <#C0AUDIT|audit>", "user <@U0ASHA|asha>"]);
    expect(slack.ephemerals("U0OMAR")).toHaveLength(2);
    expect((await slack.command("U0EXTERN", "all")).error).toBe("not_allowed");
    expect((await slack.command("U0OMAR", "/agent-kil all")).text).toContain("not a valid command");
  });

  it("publishes Home, whose clicks have no channel or response_url", async () => {
    const { slack, app, seen } = await setUp();
    const menu = { type: "overflow", action_id: "approve", options: [option("Halt")] };
    const row = (name) => ({ ...section(name), accessory: button("Approve", { value: name }) });
    app.event("app_home_opened", async ({ client, event }) => {
      const view = { type: "home", blocks: [row("one"), row("two"), actions(menu)] };
      await client.views.publish({ user_id: event.user, view });
    });
    await slack.openHome("U0SAM");
    const home = await slack.waitFor(() => slack.home("U0SAM"));
    await slack.click("U0SAM", home, "Approve", { near: "two" });
    await slack.click("U0SAM", home, "Halt");
    expect(seen.map(({ actions: [action] }) => action.value ?? action.selected_option.value)).toEqual([
      "two",
      "halt",
    ]);
    expect(Object.keys(seen[0]).filter((key) => /channel|message|response_url/.test(key))).toEqual([]);
  });

  it("delivers twice, replays and forges a workspace", async () => {
    const { slack, card, seen } = await setUp();
    await slack.click("U0MEERA", card, "Approve", { twice: true });
    await slack.faults.replay();
    await slack.click("U0MEERA", card, "Approve", { team: "T0OTHER" });
    expect(seen.map(({ team }) => team.id)).toEqual(["T0ACME", "T0ACME", "T0ACME", "T0OTHER"]);
    expect(seen[2]).toEqual(seen[0]);
  });

  it("shares payloads between two replicas", async () => {
    const { slack, app, card, seen } = await setUp();
    const second = await connect(slack, transport);
    const heard = vi.fn(({ ack }) => ack());
    second.action("approve", heard);
    if (transport === "http") slack.deliverTo([app.url, second.url]);
    for (let click = 0; click < 4; click++) await slack.click("U0MEERA", card, "Approve");
    expect([seen.length, heard.mock.calls.length]).toEqual([2, 2]);
  });

  it("reports a click that nobody acknowledges", async () => {
    const { slack, card } = await setUp({ ackTimeoutMs: 30 });
    expect(await slack.click("U0MEERA", card, "Edit")).toMatchObject({ ok: false, error: "timeout" });
  });
});
