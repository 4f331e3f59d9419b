// The real service under the example agents' policy, and the people who answer it.
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import { Countersign } from "../../src/client/index.ts";
import { KEYS, openWorld } from "../support/service.ts";

export const SMALL = { order_id: "A100", amount_inr: 300 };
export const LARGE = { order_id: "A100", amount_inr: 1200 };
export const facts = () => ({ order: { owner: "asha", amount_inr: 1200 } });

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });

function examplePolicy({ tools = {}, webhooks }) {
  const policy = parse(readFileSync(new URL("../../examples/agents/policy.yaml", import.meta.url), "utf8"));
  policy.agents.support.tools.push(...Object.keys(tools));
  return { ...policy, tools: { ...policy.tools, ...tools }, webhooks };
}

/** One service for the whole test file. */
export function useShop({ env, ...additions } = {}) {
  let world: Awaited<ReturnType<typeof openWorld>>;
  const clients = [];
  beforeAll(async () => {
    world = await openWorld({ policy: examplePolicy(additions), env });
  });
  afterAll(async () => {
    for (const client of clients) client.close();
    await world?.close();
  });

  async function asOperator(method, path, body) {
    const answer = await world.http(method, path, { key: "omar", body });
    expect(answer.status, answer.text).toBeLessThan(300);
    return answer.body;
  }

  const shop = {
    key: KEYS.support,
    get url() {
      return world.url;
    },
    get env() {
      return { COUNTERSIGN_URL: world.url, COUNTERSIGN_KEY: shop.key };
    },
    client(options) {
      clients.push(new Countersign({ url: world.url, key: shop.key, ...options }));
      return clients.at(-1);
    },
    run: (options) => shop.client().run({ user: "asha", ...options }),
    /** Waits until the run, or the whole shop, has exactly so many open cards. The largest refund is first. */
    cards: (runId, count = 1) =>
      until(async () => {
        const { decisions } = await asOperator("GET", "/v1/decisions?status=pending");
        const cards = decisions.filter(({ run_id }) => runId === undefined || run_id === runId);
        expect(cards).toHaveLength(count);
        return cards.sort((a, b) => b.args.amount_inr - a.args.amount_inr);
      }),
    approve: ({ id }, args) =>
      asOperator("POST", `/v1/decisions/${id}/review`, { action: args ? "edit" : "approve", args }),
    reject: ({ id }, reason) =>
      asOperator("POST", `/v1/decisions/${id}/review`, { action: "reject", reason }),
    record: (id) => asOperator("GET", `/v1/decisions/${id}`),
    /** Lifted when the test ends. */
    async kill(scope, target, reason = "A test") {
      const { id } = await asOperator("POST", "/v1/kills", { scope, target, reason });
      onTestFinished(() => world.resume(id));
      return id;
    },
    resume: (id) => asOperator("DELETE", `/v1/kills/${id}`),
  };
  return shop;
}
