import { afterEach, describe, expect, test } from "vitest";
import { activeKills } from "../../../src/kills/queries.ts";
import { note, refund } from "../../support/service.ts";
import { entriesOf, OMAR, posted, press, sharedWorld, type } from "./world.ts";

const world = sharedWorld();
const halts = async () =>
  (await activeKills(world.core.db.orm)).map(({ scope, target }) => [scope, target].join(" ").trim());
const codeOf = async (request, options) => (await world.decide(note(request), options)).code;

afterEach(async () => {
  for (const { id } of await activeKills(world.core.db.orm)) await world.resume(id);
});

describe("a kill", () => {
  test.each([
    ["run r-scope", "run r-scope", "allowed"],
    ["`r-scope`", "run r-scope", "allowed"],
    ["RUN “R-Scope”,", "run r-scope", "allowed"],
    ["user Ravi", "user ravi", "allowed"],
    ["Agent SUPPORT", "agent support", "allowed"],
    ["tool note", "tool note", "killed"],
    ["all", "all", "killed"],
  ])("%s halts %s until it is resumed", async (typed, halted, elsewhere) => {
    const inScope = { run_id: "r-scope", user: "ravi" };
    expect(await codeOf(inScope)).toBe("allowed");

    expect((await type(world.slack, `${typed} it loops`)).text).toMatch(/^Halted\./);
    expect(await halts()).toEqual([halted]);
    expect(await world.decide(note(inScope))).toMatchObject({
      code: "killed",
      reason: expect.stringContaining("it loops"),
    });
    expect(await codeOf({ run_id: "r-elsewhere" }, { key: "billing" })).toBe(elsewhere);

    expect((await type(world.slack, `resume ${typed}`)).text).toMatch(/^Resumed\./);
    expect(await codeOf(inScope)).toBe("allowed");
  });

  test("of a mention reaches the person's Slack id and their email address", async () => {
    const runs = [
      { run_id: "r-by-id", user: "U0ASHA" },
      { run_id: "r-by-email", user: "asha@acme.com" },
    ];
    for (const run of runs) await codeOf(run);
    await type(world.slack, "user @Asha fraud");
    for (const run of runs) expect(await codeOf(run)).toBe("killed");
    await type(world.slack, "resume user @Asha");
    expect(await halts()).toEqual([]);
  });

  test("wakes a waiting agent, and a second one says so", async () => {
    const request = refund(1200, { run_id: "r-waits" });
    await world.decide(request);
    const waiting = world.decide(request, { wait: 50 });
    expect((await type(world.slack, "run r-waits")).text).toContain("1 request cancelled");
    expect(await waiting).toMatchObject({ decision: "deny", code: "killed" });
    expect((await type(world.slack, "run r-waits")).text).toBe(
      "Already halted. Omar had already halted run r-waits.",
    );
  });

  test("goes by the exact case where two ids differ only in it", async () => {
    for (const run_id of ["r-Twin", "r-twin"]) await codeOf({ run_id });
    expect((await type(world.slack, "run R-TWIN")).text).toMatch(/^Nothing was halted/);
    await type(world.slack, "run r-Twin");
    expect(await halts()).toEqual(["run r-Twin"]);
  });
});

describe("what is not a kill", () => {
  test.each([
    ["run", "Say which run"],
    ["all good?", "may not be an order"],
    ["agent support resume", "goes first"],
    ["stauts", "Did you mean /agent-kill status?"],
    ["agnet support", "/agent-kill agent"],
    ["support", "Did you mean agent support?"],
    ["tool refund", "Did you mean tool refund_order?"],
    ["user @Kiran", "No user matches “Kiran”"],
    ["run <!channel>", "No run matches"],
  ])("%s halts nothing and says so", async (typed, advice) => {
    const { text } = await type(world.slack, typed);
    expect(text).toMatch(/^Nothing was halted/);
    expect(text).toContain(advice);
    expect(await halts()).toEqual([]);
  });

  test("a near match is one click away, with the reason", async () => {
    await codeOf({ run_id: "run-7f3a" });
    const { message } = await type(world.slack, "run run-7f3b it loops");
    expect(await halts()).toEqual([]);
    await press(world.slack, OMAR, message, "Halt run run-7f3a");
    expect(await activeKills(world.core.db.orm)).toMatchObject([{ target: "run-7f3a", reason: "it loops" }]);
  });

  test("a secret typed into a command is not sent back", async () => {
    const card = ["4111", "1111", "1111", "1111"].join("");
    await type(world.slack, `agent suport leaked ${card}`);
    await type(world.slack, `run ${card}`);
    expect(JSON.stringify(world.slack.traffic.map(({ args }) => args))).not.toContain(card);
  });
});

describe("status and resume", () => {
  test("list what is halted, and lift it by id or button", async () => {
    expect((await type(world.slack, "status")).text).toMatch(/^Nothing is halted/);
    const { id } = await world.kill("agent", "billing", { reason: "audit week" });
    await world.kill("tool", "send_email");
    const { message, text } = await type(world.slack, "status");
    expect(text).toMatch(/2 halts in force[\s\S]*agent billing: audit week[\s\S]*tool send_email/);

    expect((await type(world.slack, `resume ${id}`)).text).toContain("Still in force: 1 other halt");
    await press(world.slack, OMAR, message, "Resume", { near: "send_email" });
    expect(await halts()).toEqual([]);
  });

  test.each(["resume", "resume all", "resume agent biling", "resume tool billing", "resume billing?"])(
    "%s lifts no halt on agent billing",
    async (typed) => {
      await world.kill("agent", "billing");
      expect((await type(world.slack, typed)).text).toMatch(/^Nothing was resumed[\s\S]*agent billing/);
      expect(await halts()).toEqual(["agent billing"]);
    },
  );

  test("many long halts still fit a message", async () => {
    for (let n = 0; n < 12; n += 1)
      await world.kill("run", `${n}${"界".repeat(250)}`, { reason: "界".repeat(2000) });
    expect((await type(world.slack, "status")).text).toMatch(/12 halts in force[\s\S]*more halts not shown/);
  });
});

describe("someone who is not on call", () => {
  test.each([
    ["U0MEERA", "all", "kill", "Only on-call can halt"],
    ["U0MEERA", "", "kill", "Only on-call can halt"],
    ["U0MEERA", "status", "status", "Only on-call can see"],
    ["U0OWNER", "resume agent billing", "resume", "Only on-call can resume"],
    ["U0GUEST", "agent support", "kill", "Guests cannot"],
  ])("%s is refused %j in private, and it is audited", async (user, typed, attempted, reason) => {
    await world.kill("agent", "billing");
    const { text } = await type(world.slack, typed, user);
    expect(text).toContain(reason);
    expect(text).not.toContain("billing");
    expect(world.slack.modal(user)).toBeUndefined();
    expect(await halts()).toEqual(["agent billing"]);
    expect((await entriesOf(world, "refusal")).at(-1)).toMatchObject({
      actor: `slack:${user}`,
      data: { attempted },
    });
  });

  test("can read the help", async () => {
    expect((await type(world.slack, "help", "U0MEERA")).text).toContain("/agent-kill resume run ID");
  });
});

describe("the picker", () => {
  const open = async () => {
    await world.slack.command(OMAR, "");
    return world.slack.waitFor(() => world.slack.modal(OMAR));
  };
  afterEach(() => world.slack.closeModal(OMAR));

  test("halts the chosen run of the chosen agent", async () => {
    await codeOf({ run_id: "x".repeat(256) });
    await codeOf({ run_id: "r-picked" });
    expect(world.slack.textOf(await open())).toContain("Not everything fits here");
    await world.slack.submit(OMAR, { "What to halt": "r-picked", Reason: "spends too much" });
    await world.slack.waitFor(() => world.slack.textOf(world.slack.modal(OMAR)).includes("Halted."));
    expect(await codeOf({ run_id: "r-picked" })).toBe("killed");
    expect(await codeOf({ run_id: "r-picked" }, { key: "billing" })).toBe("allowed");
    await posted(world.slack, "#on-call", "spends too much");
  });

  test("checks again who is on call when it is submitted", async () => {
    await open();
    await world.setPolicy((policy) => {
      policy.on_call.users = ["U0SAM"];
    });
    const ack = await world.slack.submit(OMAR, { "What to halt": "Everything" });
    await world.setPolicy(() => {});
    const shown = () => ack.errors["What to halt"] ?? world.slack.textOf(world.slack.modal(OMAR));
    await expect.poll(shown).toContain("Nothing was halted. Only on-call");
    expect(await halts()).toEqual([]);
  });
});
