import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { listEntries } from "../../../src/audit/queries.ts";
import { hasPostgres, openWorld } from "../../support/service.ts";
import { shopPolicy } from "./policy.ts";

const WAIT_MS = 30_000;
const manifest = JSON.parse(readFileSync("manifest.json", "utf8"));

const holds = (text, wanted) => (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text));

/** The service and the stand-in, which grants only the manifest's scopes, with what a reviewer's tests do. */
async function openShop({
  policy = shopPolicy(),
  transport = "socket",
  replicas = 1,
  slack: options = {},
} = {}) {
  const standIn = { scopes: manifest.oauth_config.scopes.bot, ...options };
  const world = await openWorld({ policy, transport, replicas: hasPostgres ? replicas : 1, standIn });
  const { slack } = world;
  let made = 0;

  async function post(path, body, key) {
    const answer = await world.http("POST", path, { key, body });
    expect(answer.status, answer.text).toBeLessThan(300);
    return answer.body;
  }

  const named = (request) => ({ run_id: `run-${++made}`, call_id: `call-${made}`, ...request });
  const send = (request) => post("/v1/decisions", named(request));
  const cardsOf = ({ run_id }) =>
    slack.messages().filter((card) => slack.textOf(card).includes(`run ${run_id} ·`));
  const showing = (find, wanted) =>
    slack.waitFor(() => holds(slack.textOf(find()), wanted) && find(), WAIT_MS);
  const modalShows = (user, wanted) => showing(() => slack.modal(user), wanted);

  return {
    slack,
    core: world.core,
    close: world.close,
    advance: world.advance,
    reload: world.setPolicy,
    post,
    kill: (scope, target) => post("/v1/kills", { scope, target, reason: "a test" }, "omar"),
    send,
    cardsOf,
    modalShows,
    shows: (card, wanted) => showing(() => slack.latest(card), wanted),
    calls: (method) => slack.traffic.filter((call) => call.method === method),

    /** Proposes a call that needs a person, and waits for its card. */
    async ask(proposal) {
      const request = named(proposal);
      const answer = await send(request);
      expect(answer).toMatchObject({ decision: "ask" });
      return { request, id: answer.id, card: await slack.waitFor(() => cardsOf(request)[0], WAIT_MS) };
    },

    /** Presses a button and waits for its modal. */
    async open(user, card, label, wanted) {
      while (slack.modal(user)) await slack.closeModal(user);
      await slack.click(user, card, label);
      return modalShows(user, wanted);
    },

    /** Waits for the private answer to an act. A slow look-up moves it from the channel into a modal. */
    async refused(user, act, why) {
      while (slack.modal(user)) await slack.closeModal(user);
      const before = slack.ephemerals(user).length;
      await act();
      await showing(() => slack.ephemerals(user)[before] ?? slack.modal(user), why);
    },

    async entries({ run_id }, type) {
      const all = await listEntries(world.core.db.orm, { runId: run_id, limit: 1000 });
      return all.filter((entry) => entry.type === type);
    },
  };
}

/** A shop for one test. */
export async function ownShop(options) {
  const shop = await openShop(options);
  onTestFinished(shop.close);
  return shop;
}

/** A shop for the tests of a `describe`. */
export function sharedShop(options) {
  const shop = {};
  beforeAll(async () => void Object.assign(shop, await openShop(options)));
  afterAll(() => shop.close?.());
  return shop;
}
