import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "undici";
import { keyOf } from "../policy.ts";

const PATIENCE_MS = 2000;
const MOST_PATIENCE_MS = 18_000;
const AVOID_MS = 700;
const MOST_TRIES = 40;

/** HTTP to the replicas, as a load balancer would route it. Every try is written down, answered or not. */
export function createClient(replicas) {
  const dispatcher = new Agent();
  const avoidedUntil = new Map();

  /** `aside` asks for a replica other than the one that the agents are sent to. */
  function route(random, aside) {
    const answering = replicas.filter((replica) => !(avoidedUntil.get(replica) > performance.now()));
    const preferred = answering.filter((replica) => !client.home || (replica === client.home) !== aside);
    return random.pick([preferred, answering, replicas].find((choice) => choice.length > 0));
  }

  /** `status` is 0 without an answer. `sent` and `at` order events; `wall` compares with Postgres's clock. */
  async function once(
    replica,
    { as, method = "POST", path, body, waitMs = 0, patienceMs = PATIENCE_MS, log, about },
  ) {
    const exchange = { ...about, body, replica: replica.name, sent: performance.now(), status: 0 };
    log?.push(exchange);
    try {
      const response = await dispatcher.request({
        origin: replica.url,
        method,
        path,
        headers: {
          authorization: `Bearer ${keyOf(as)}`,
          ...(body && { "content-type": "application/json" }),
        },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(waitMs + patienceMs),
      });
      exchange.answer = await response.body.json();
      exchange.status = response.statusCode;
    } catch {
      avoidedUntil.set(replica, performance.now() + AVOID_MS);
    }
    client.statuses[exchange.status] = (client.statuses[exchange.status] ?? 0) + 1;
    return Object.assign(exchange, { at: performance.now(), wall: Date.now() });
  }

  const client = {
    /** While set, agents send everything to this replica, so that it becomes the only writer. */
    home: undefined,
    statuses: {},
    once,
    /** Sends the request again, unchanged, until it gets a verdict. Resolves to the body of a 200. */
    async send(random, request) {
      let { patienceMs = PATIENCE_MS } = request;
      for (let tries = 0; tries < MOST_TRIES; tries += 1) {
        const replica = route(random, request.aside ?? false);
        const { status, answer, sent, at } = await once(replica, { ...request, patienceMs });
        // Or on a slow machine the retries would crowd out the answers.
        if (at - sent >= patienceMs) patienceMs = Math.min(3 * patienceMs, MOST_PATIENCE_MS);
        if (status === 200) return answer;
        if (status >= 400 && status < 500) break;
        await sleep(random.between(20, 100 + 50 * tries));
      }
      return undefined;
    },
    close: () => dispatcher.destroy(),
  };
  return client;
}
