import { expect, test, vi } from "vitest";
import { freePort } from "../support/cluster.ts";
import { faultyProxy, localServer } from "./faults.ts";
import { facts, LARGE, SMALL, until, useShop } from "./shop.ts";

const shop = useShop();

function refundThrough(options) {
  const run = shop.client(options).run({ user: "asha" });
  const execute = vi.fn(() => "paid");
  return { run, execute, refund: run.tool("refund_order", execute, { facts }) };
}

const answering = (status, body) => (_request, response) => response.writeHead(status).end(body);
const allow = { id: "1", decision: "allow", status: "claimed", code: "allowed", reason: "", args: SMALL };

test.each([
  ["hangs", () => {}, "unreachable"],
  ["hangs mid-answer", (_request, response) => response.writeHead(200).write("{"), "unreachable"],
  ["answers with a page", answering(200, "<html>"), "bad_answer"],
  ["answers null", answering(200, "null"), "bad_answer"],
  ["allows with no arguments", answering(200, JSON.stringify({ ...allow, args: undefined })), "bad_answer"],
  ["allows with no claim", answering(200, JSON.stringify({ ...allow, status: "approved" })), "bad_answer"],
  ["redirects", answering(302, JSON.stringify(allow)), "bad_answer"],
  ["is a gateway with nothing behind it", answering(502, "Bad gateway"), "unavailable"],
])("nothing runs when the server %s", async (_name, handler, kind) => {
  const timeoutMs = kind === "unreachable" ? 50 : undefined;
  const { refund, execute } = refundThrough({ url: await localServer(handler), timeoutMs, retryMs: 0 });
  await expect(refund(SMALL)).rejects.toMatchObject({ name: "CountersignError", kind });
  expect(execute).not.toHaveBeenCalled();
});

test("nothing runs when nothing listens, and the error says where it looked", async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  await expect(refundThrough({ url, retryMs: 50 }).refund(SMALL)).rejects.toThrow(
    `Cannot reach Countersign at ${url}`,
  );
});

test("a Retry-After beyond the client's patience is not retried early", async () => {
  const handler = vi.fn((_request, response) =>
    response
      .writeHead(429, { "retry-after": "60" })
      .end(JSON.stringify({ type: "urn:countersign:rate_limited", detail: "Slow down" })),
  );
  await expect(refundThrough({ url: await localServer(handler) }).refund(SMALL)).rejects.toMatchObject({
    kind: "rate_limited",
    retryAfterMs: 60_000,
  });
  expect(handler).toHaveBeenCalledOnce();
});

test("a lost allow is fetched again with the same attempt, and the tool runs once", async () => {
  const proxy = await faultyProxy(shop.url, () => (proxy.requests.length <= 2 ? "drop" : undefined));
  const { refund, execute } = refundThrough({ url: proxy.url });
  expect(await refund(SMALL)).toMatchObject({ status: "ran", reported: true });
  expect(execute).toHaveBeenCalledOnce();
  const attempts = proxy.requests.slice(0, 3).map(({ body }) => body.attempt);
  expect(attempts).toEqual(Array(3).fill(expect.any(String)));
  expect(new Set(attempts).size).toBe(1);
});

test("a failure to report does not hide the result", async () => {
  const proxy = await faultyProxy(shop.url, ({ path }) => (path.endsWith("/result") ? "refuse" : undefined));
  const onError = vi.fn();
  const outcome = await refundThrough({ url: proxy.url, retryMs: 0, onError }).refund(SMALL);
  expect(outcome).toMatchObject({ status: "ran", result: "paid", reported: false });
  expect(onError.mock.calls[0][0].message).toContain(`${outcome.id} was not recorded`);
});

test("an abort between the claim and the execution reports not_run", async () => {
  const caller = new AbortController();
  const proxy = await faultyProxy(shop.url, () => () => caller.abort(new Error("Too late")));
  const { refund, execute } = refundThrough({ url: proxy.url });
  await expect(refund(SMALL, { signal: caller.signal })).rejects.toThrow("Too late");
  expect(execute).not.toHaveBeenCalled();
  const id = proxy.to("/result")[0].path.split("/")[3];
  expect((await shop.record(id)).status).toBe("not_run");
});

test("a wait for a reviewer outlasts an outage", async () => {
  let down = true;
  const proxy = await faultyProxy(shop.url, ({ path }) =>
    down && path.includes("wait") ? "refuse" : undefined,
  );
  const { run, refund } = refundThrough({ url: proxy.url, retryMs: 0 });
  const waiting = refund(LARGE);
  await until(() => expect(proxy.to("wait").length).toBeGreaterThan(1));
  await shop.approve((await shop.cards(run.id))[0]);
  down = false;
  expect(await waiting).toMatchObject({ status: "ran" });
});
